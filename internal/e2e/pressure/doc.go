// Package pressure overloads real servers, and checks that their memory stays
// bounded and that other people can still work. The tests are small unless they
// are given -full, as by `make test-pressure`. With -full or -redis, those in
// which the store matters run on Redis too. They read /proc, so need Linux.
//
// At full size they use 1,000 stalled sockets, uploads or downloads, 10,000 clients that reconnect
// at once, 400 writers on one session, and a step that prints 1 GiB. Others put a limit on the size
// of the server's files, give one person many credentials, and fill a replica with watchers. The
// stalled sockets, the reconnection and the writers are the ones that run on Redis.
package pressure
