// Package tools holds what a model can do in a workspace: read, search, write
// and run. It knows nothing of sessions or modes. The caller decides, from a
// tool's [Effect] and its prepared [Action], whether a call may go ahead.
//
// The file tools run in the runner's own process, so their rules hold with no sandbox too:
//
//   - They reach the workspace and the plan file, and refuse a path or a symbolic link that leads
//     elsewhere, or to Planroom's own data.
//   - A write applies exactly the diff that was shown, and fails if the file has changed since. It
//     keeps the file's encoding, line endings and mode, but not its other hard links.
//   - Searches follow no links, and skip .git and what .git/info/exclude and the workspace's
//     .gitignore files name.
package tools
