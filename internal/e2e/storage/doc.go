// Package storage tests real processes on a store that is damaged, full or read-only.
//
// The tests fill a real file system of 3 MiB and a real Redis, and export from a read-only mount.
// bubblewrap makes the mounts, so they need Linux but no privileges. The tests of
// internal/store/bolt go further into damage, and zero each page of a store in turn.
package storage
