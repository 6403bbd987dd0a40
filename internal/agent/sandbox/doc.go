// Package sandbox confines the model agent's commands, with bubblewrap on Linux and sandbox-exec on
// macOS. [Probe] trusts a sandbox only once it has been seen to work.
//
// # What it stops on Linux
//
//	                        Planning                  Working
//	workspace               read-only                 writable
//	build caches            in $SCRATCH, empty first  the user's, writable
//	downloaded packages     the user's, read-only     the user's, writable
//	network                 a loopback of its own     open
//	Unix sockets            refused                   hidden if in /run or /tmp
//
// Under both policies, $SCRATCH is writable, is kept between commands, and holds $TMPDIR and
// $XDG_CACHE_HOME. /tmp, /var/tmp and /run start empty, the hidden folders cannot be read, and
// every other file is read-only. A command has no capabilities, and sees only its own processes,
// which all end with it. [shell.Environment] keeps tokens and model keys from it.
//
// So sudo fails, a server that one command starts is gone by the next, and git cannot commit where
// the repository lies outside the workspace. While planning, builds cannot download, and the system
// call filter also stops 32-bit programs.
//
// # What it does not stop
//
//   - Reading the user's other files and variables, such as ~/.ssh. What a command prints goes to
//     the model, and to everyone who watches.
//   - Anything over the network while working. That includes localhost, abstract Unix sockets, and
//     sockets outside /run and /tmp, so a daemon that runs commands is a way out.
//   - Leaving code that the user runs later, as in .git/hooks, a Makefile or a build cache. If the
//     runner's LD_LIBRARY_PATH or LD_PRELOAD points into the workspace, a library that is left
//     there is loaded outside the sandbox.
//   - Using up the machine's CPU, memory, processes or disk.
//   - Writing to a named pipe outside /run and /tmp, or reaching a hidden file by an existing hard
//     link or a second mount.
//   - Flaws in the kernel. Under a runner that is root, a command also reads what root owns, and
//     can change the mode of shared devices such as /dev/null.
//
// # On macOS
//
// The macOS sandbox has never been run, and only the building of its profile has tests. It is
// written to give the same rules for files, with these differences:
//
//   - While planning there is no loopback. /tmp is the host's, and read-only.
//   - The names that mktemp and bash's here-documents use are always writable, those of other
//     programs included, because both ignore $TMPDIR.
//   - A process that leaves its process group outlives the command, though still confined.
//   - The user's other processes are not hidden, and their arguments and environment may be readable.
package sandbox
