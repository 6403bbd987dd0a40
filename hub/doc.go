// Package hub pushes append-only logs to WebSocket clients.
//
// Each log is a topic, and is kept elsewhere, behind a [Source]. A watcher names
// the position it has reached, and receives every later entry in order, without
// gaps or repeats. The hub never looks inside an entry.
//
// # Frames
//
// The socket only pushes, and every frame is JSON text:
//
//	{"type":"hello","epoch":…,"seq":…}  first, with the head of the log
//	{"type":"events",…}                 or whatever else the [Renderer] makes
//	{"type":"reset"}                    the watcher's position is gone; the log follows from its start
//	{"type":"heartbeat"}                proof of life that a browser script can see
//	{"type":"presence",…}               or whatever else was last given to [Hub.SetPresence]
//
// A socket closes with [StatusDenied] when its access is withdrawn. After any
// other close the client should connect again and resume.
//
// # Design
//
// A topic keeps its latest batches in a ring, where each is rendered and framed
// once per view. A socket is a cursor into that ring. One flusher for each view
// goes round its sockets with writes that never wait, and runs only while there
// is something to send. A socket that is full, or is behind TLS, is handed to a
// writer of its own. Nothing is queued per socket: one that falls off the ring
// reads the Source, at its own speed, until it is back on. A topic's sockets do
// that a few at a time.
//
// What a socket reads from the Source to catch up is rendered for it alone. A change
// is pushed at once, unless its topic is busy: by default, one that keeps changing over
// 80 times a second is pushed every 25 ms. [Config] has that and the other defaults,
// such as the ring's 4 MiB.
//
// The Source is the only authority. Publishing and nudging save a read or a
// wait, and whatever they lose is found by polling each watched topic's head, by
// default every 3 seconds.
package hub
