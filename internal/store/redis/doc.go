// Package redis is the [store.Store] that replicas share: one Redis server, the
// master that Sentinel names, or a cluster.
//
// The client sends a command again when its reply is lost, so every write here
// can be repeated. Wherever Redis asks it, every command keeps to one slot.
//
// # Keys
//
// These are the keys of formats 1 and 2. Each name follows "PREFIX:", and ID and KIND
// are percent-encoded.
//
//	{store}:identity          string: the format's version and the installation's id
//	{store}:outbox            sorted set: appends that the lists may not have caught up with
//	{session:ID}:events       stream: epoch and data, under the id SEQ-0
//	{session:ID}:head         hash: seq, epoch and snapshot
//	{session:ID}:entries      hash: calls, retry keys, diffs and attached files
//	{session:ID}:facts        hash: each revision's fact, by number
//	{session:ID}:outbox       hash: the last append that the lists have yet to see
//	{record:KIND}:versions    hash, by id, for users, credentials, runners and so on
//	{record:KIND}:values      hash, by id
//	{record:KIND}:places      hash, by id: where the record stands in each list
//	{record:KIND}:lists       sorted set: all the kind's ordered lists
//	{record:KIND}:receipt:ID  proof that a write has run; only these expire, after 5 minutes
//
// On a cluster the braces pick the slot. {session:ID} becomes {N}:session:ID, where N is
// the CRC-32 of the encoded id modulo 256. {record:KIND} becomes {store}:record:KIND, so
// the one shard that has all records takes part in nearly every request. Each slot also
// has an "identity", by which its loss is noticed wherever it moves, and a "catalogue" of
// its sessions or kinds. {store}:founding holds the identity from before its copies were
// written (founding.go).
//
// # Appends
//
// The appends of all sessions share pipelines: whatever queues up during one round trip
// goes in the next. Each append is still a script that succeeds or fails alone. After a
// pipeline of 16 or more, the next gets 5 ms to fill (linger.go), and none waits more than
// 250 ms for the one before. An append over 16 KiB goes by itself, so as not to hold up
// the others. On a cluster the outbox may be on another shard, so a pipeline that changes
// any list takes a round trip there first (outbox.go).
//
// # The bus
//
// Messages are delivered at once within a replica. They go to the others in batches, which
// wait under load as pipelines do. Each replica says which topics it wants, as 4 bytes
// each: a new one at once, and all of them every 2 seconds. A message that may have passed
// a new want on its way is reported as lost, so that the subscriber reads the store at once.
// The channels are:
//
//	{store}:hints:DATABASE:wants       every replica's wants, which all hear
//	{store}:hints:DATABASE:to:REPLICA  the batches for one replica
//
// # Lost data and failover
//
// A Redis that comes back empty, or with another installation's data, must not be taken for
// one in which everything was deleted. So it counts as an outage until the identity is back
// (identity.go). A service with one address that keeps each script to one slot cannot check
// the identity in the same script, so most calls there take a further round trip.
//
// [Store.Upgrade] is a compare-and-set on the identity that keeps the installation's id. A
// replica repeats it if a failover or a restore brings the older format back.
//
// A failover can lose acknowledged appends, each whole or not at all. A watcher that was
// ahead finds out by the epoch of its position. On a cluster only one shard goes back, so
// logs and lists can disagree: [Store.Torn] then has every session's line checked.
package redis
