// Package bolt is the embedded [store.Store]: one bbolt file, in a folder that
// one process uses at a time. layout.go lists its buckets and keys.
//
// # Damage
//
// bbolt panics at a bad page, and silently goes back one commit if the page that
// records the latest is lost. So this package has a reader of its own (image.go), with
// which [Options.Open] checks the whole file and [Salvage] rescues what is left of a damaged
// one. Each transaction is guarded too, and the first sign of damage ends all use of
// the store (damage.go).
//
// # A full disk
//
// Even a removal needs room, because a commit writes new pages before it frees old
// ones. So the store grows the file itself, with real blocks, and keeps a reserve in it
// that is there whatever else fills the disk (room.go). Once one write has found no
// room, all are refused alike with [store.ErrFull], except those that cancel, revoke
// or delete.
package bolt
