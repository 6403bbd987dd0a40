// Command bench measures Planroom against its targets, and prints a Markdown
// table. A missed target is printed as missed, and the command fails only if a
// row could not be measured. The flag -quick runs one short round, and
// -profiles saves CPU profiles of the fan-out servers.
//
// It is a module of its own, so that centrifuge stays out of the product. It
// needs Linux, where one process can read another's CPU time and memory.
//
// Servers, clients and Redis are separate processes on loopback, with no
// proxy. Contenders take turns for five rounds, every other round backwards,
// and each turn starts new processes. Figures are medians of the five.
// Absolute times depend on the machine; compare the ratios.
//
// # Fan-out
//
//   - wide: 1 topic with 1,000 watchers, 50 events a second. History is in
//     memory.
//   - many: 500 topics with 4 watchers each, 20 events a second each, spread
//     evenly. History is in memory.
//   - wide-redis, many-redis: the same. History is in Redis, which keeps
//     nothing on disk.
//
// These rows measure the hub package, not the API above it. Each server
// publishes 200-byte JSON events one at a time, to a fixed timetable, from
// within its own process.
//
//   - hub: its defaults. An event is appended to the log and announced on the
//     bus, where the hub hears of it. With Redis, log and bus are the
//     product's own.
//   - centrifuge v0.40.1: its defaults, with the JSON protocol, a history of
//     1,000 events, and recovery on. With Redis, its Redis broker, on streams.
//   - centrifuge with batching: the same, with a WriteDelay of 25 ms,
//     WriteWithTimer, and no limit on the messages in a frame.
//   - bare writes: one net.Conn write for each event and socket, with no
//     history and no care for slow readers. On Linux the hub makes a cheaper
//     call, so it can come in just under this floor.
//
// In these rows:
//
//   - CPU per delivery is the server process's user and system time, divided
//     by the events that watchers received. It includes publishing and
//     storing. Connecting and a warm-up of 0.3 seconds are left out. Redis's
//     own CPU is not included, and has a line of its own.
//   - Latency runs from when an event was due to when a watcher read it, so a
//     server that falls behind is charged for it. It includes the client's own
//     queue, which is the same code for every contender.
//   - A server that is behind puts many events in one write, and so looks
//     cheaper. If either side's p99 is over 250 ms, the CPU line says
//     "deliveries fell behind". If the hub's is, it misses the target.
//   - Order. Every watcher checks that each event is the next of its topic,
//     byte for byte. One that is lost, repeated or out of order fails the row.
//   - Servers are pinned to one half of the cores, and clients and Redis to
//     the other. On two cores, a server has one.
//   - A judged turn lasts 3 seconds, which includes one of the hub's polls.
//     Turns for the lines without a target last 1 second.
//   - Neither side checks access, or tracks presence.
//
// The two do not use Redis alike. Both store each event there, but the hub
// serves its own replica's watchers directly, whereas centrifuge waits for its
// message to come back. A hub that is alone sends no hints through Redis, so
// one server favours it. The lines "on two replicas" put half of each topic's
// watchers on a second server, and add up the CPU of both. Under load an
// append and its hint each wait up to 5 ms for company, which shows in the p99
// there. At 500 × 4 centrifuge nearly fills its core here, and so shares some
// writes among events, which favours centrifuge.
//
// # Memory
//
// The memory row starts the real planroom serve, on its embedded store. It
// signs in 100 people with 5 sessions each, and opens 20 sockets on each
// session as a page does: with a cookie, and asking for regions. Centrifuge,
// set up as above, gets as many connections, each subscribed to one of 500
// channels. It has settings that need less memory than its defaults, which
// this row does not use.
//
// The figure is the growth of the server's resident memory, from before the
// first socket until 3 seconds after the last, divided by 10,000. No garbage
// collection is forced. The kernel's socket buffers are not counted. The row
// fails unless every socket is still open afterwards. Two things favour
// Planroom: a session's 20 sockets share a cookie, and so one access check;
// and its starting figure is read after the sign-ins have grown its heap.
//
// # Through the real server
//
// These rows run planroom serve, and time it from the benchmark's own process,
// which also holds the watchers. No process is pinned to a core. Both stores
// sync each write before they acknowledge it: Redis has appendfsync always.
// Watchers are API sockets with one person's token, so they share one access
// check, and do not ask for regions. Each checks that every event's seq is the
// next, and a closed socket fails the row.
//
//   - backlog: an agent posts a 200-byte message every 5 ms for 5 seconds,
//     without waiting for replies, to a session with 1,000 watchers. Figure:
//     how many posted events have yet to reach every watcher: the median of
//     the first second, and of the last. It may rise by 5, which is 25 ms of
//     events. Also the p99 to the last watcher, and the server's CPU.
//   - response: two replicas on Redis have 500 watchers each. A person answers
//     50 questions on one of them, each 30 ms after the last has arrived.
//     Figure: from the start of the POST until the last watcher has the call's
//     closing. The p99 is of all 250 responses.
//   - replicas: one, two or four replicas share a Redis. Each has 100 sessions
//     of its own, with 4 watchers and a 200-byte message every 500 ms, for 4
//     seconds. Figure: all that the replicas and Redis spent, polls and access
//     checks included, divided by the events. The memory is Redis's MEMORY
//     USAGE of a session made as for log.
//   - log: the page, the plan facts and Keep Planning, on a session of 100,000
//     events and one of 1,000, in one store. Figure: the ratio of the median
//     times.
//   - lists: the inbox page and the home page, on a store of 50,000 sessions
//     and one of 500. All are one person's, and a fifth are waiting. Figure:
//     the ratio of the median times.
//   - assets: the page of a plan in review is fetched, then each stylesheet
//     and module that it names, and their imports. Figure: the gzipped bodies
//     as sent, in units of 1,000 bytes. Each must have a hash in its address,
//     and be immutable.
//
// In these rows:
//
//   - The bare broadcast beside response is one process that writes a POST of
//     about 700 bytes, the size of a response's frame, to 1,000 sockets in
//     turn, with the WebSocket library's own Write. It stores nothing and
//     checks nobody.
//   - Large stores are written beforehand by the server's own session and list
//     code, without HTTP. Both sessions of log have five revisions of the
//     example plan, and then messages with an answered question after each 48.
//     Plan facts grow with the number of revisions, which this row holds
//     equal.
//   - In log and lists the servers stay up between rounds, and the two sizes
//     take turns request by request. A timed page must hold text that only the
//     right answer has.
//   - Cold is a new process that has never read the session, started for each
//     request. It first serves the same request for another session, or the
//     cost of its own start would hide any difference. The system's file cache
//     and Redis stay warm.
//
// Tests count what these rows time: the events that a cold read replays, and
// the records that a page of a list reads.
//
// # Pages
//
// These rows run planroom serve on its embedded store.
//
//   - steps: the real Runbook runs one plan of 500 steps, or ten of 10, in
//     Auto and with snapshots. Each step rewrites one file. A socket watches
//     as a page does. Figure: from approval to the turn's end, divided by the
//     steps: the frames' bytes, and the server's user and system time.
//   - comment: one comment on a step of a 97 KB plan, in review with Runbook.
//     Figure: the bytes of the frames that an owner's page gets.
//   - compare: eight readers each fetch the comparison of a 97 KB plan's last
//     two revisions five times, from a new server. Figure: its peak resident
//     memory.
//   - messages: Chromium has a session open at 1280 × 800 while 9,500 messages
//     arrive, or none. Then 40 come one at a time, each after the last is
//     painted. Figure: the main thread's CPU time for each of the 40, which
//     includes waiting for it frame by frame.
//   - compression: a session whose plan and conversation are this manual's
//     prose. Figure: the body with gzip, against the body without.
//
// A plan's diff is stored whole with each step, so a step also costs in
// proportion to all that the plan has changed so far. steps holds that equal.
//
// # Snapshots
//
// The snapshot row makes a repository of 40,000 files of about 2 KB, ten to a
// folder, with its objects in a pack and a fresh index. Each round takes the
// first snapshot of a new session, adds a line to five files, and takes a
// later snapshot with its diff. The row fails unless the diff is those five
// lines.
//
//   - Each snapshot is timed beside git --no-optional-locks status --porcelain
//     on the same tree, with a warm file cache. CPU is user and system time,
//     and includes the processes that a snapshot starts.
//   - Snapshots run in the benchmark's own process, which first returns its
//     free memory to the system. Private disk is the blocks that the session's
//     folder takes after both.
//   - A fresh index lets the first snapshot borrow every file's content from
//     the repository. With a stale index it reads the files, and with no
//     repository it also copies them. The row measures neither.
package main
