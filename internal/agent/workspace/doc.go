// Package workspace takes snapshots of an agent's folder, says how two of them
// differ, and reverses that. It holds all of Planroom's calls to git.
//
// A step can write anything in its folder, the repository's settings and index
// included, so git is never asked what has changed. A snapshot is a manifest of
// our own: what lstat says of each file, the id of its content, and the ignore
// rules that held. Git stores the content in a private git directory, finds
// renames and compares lines. It never sees the work tree.
//
// Copying a whole repository would be slow, so content is borrowed: where a file
// is just as the user's index recorded it, the manifest only names the user's
// blob. That blob is fetched, checked and copied once the file has changed.
//
//	snapshot.go    Take and Compare
//	walk.go        lists the files, under the rules that walk_rules.go reads
//	rules.go       the ignore rules of a snapshot; pattern.go matches them
//	capture.go     reads those whose content is not yet known
//	manifest.go    what a snapshot is; manifest_file.go stores it
//	changes.go     pairs up the files of two manifests
//	borrowed.go    recovers the earlier bytes of borrowed files
//	patch.go       gets renames and hunks from git
//	report.go      decides what is shown, with secret.go
//	listing.go     reads single files under the same rules, to attach to a plan
//	trail.go       records what it takes to reverse the changes
//	undo.go        reverses them: undo_survey.go looks for obstacles, undo_replaced.go
//	               copies what will go, and undo_restore.go changes the workspace
//	repository.go  finds the user's repository; index.go reads its index
//	git.go         starts git; objects.go writes and reads blobs with it
//	store.go       the folders of sessions; sweep.go bounds them
//
// Errors are short clauses, which people read after "Not tracked: ".
//
// # What a snapshot covers
//
// The folder need not be a repository, but git must be installed. A snapshot leaves out ignored
// files, anything in a .git folder, and Planroom's own data. It writes nothing to the user's .git,
// and runs no hook or filter. A home folder is never tracked.
//
// Both snapshots of an attempt use the ignore rules from before it, so a step cannot hide a file by
// ignoring it. A changed .gitignore shows in the diff, and counts from the next step. A change to
// .git/info/exclude or to the user's global rules shows in no diff, so it counts only from the next plan.
//
// # Undo
//
// An undo puts back exactly the paths of a [Trail], byte for byte and with their modes, and removes
// the folders that the step made unless they now hold something else. It looks at every path before
// it changes one, and in doubt changes nothing. It never touches a .git folder, so a commit that
// the step made stays.
//
// There is no journal. Files are replaced by renaming, so a crash leaves each path as it was before
// the step or after it, or else absent between a file and a folder. A second run accepts those
// states, and no others. A restored file is a new file: it has the present time, and none of the
// old one's other hard links or extended attributes.
//
// # Worktrees
//
// [Worktrees] gives each session a branch, planroom/TITLE-ID, that begins at the checkout's last
// commit, so uncommitted and ignored files are not there. A commit holds only the paths that steps
// changed, each file whole, or every change if a step was not tracked. It leaves out secrets,
// nested repositories and files that git would filter. Its author is the user's git identity, or
// else Planroom. No hook, filter or signing program runs, since a step may have written it. Nothing
// here pushes, merges or removes a branch.
//
//	worktree.go    a session's worktree; worktree_make.go and worktree_release.go begin and end it
//	commit.go      the work that awaits a commit; commit_stage.go picks its files
//	scratch.go     the repository in which the example runs
//
// # On disk
//
// In [Store.Dir]:
//
//	SESSION/manifests/ID      one snapshot; "latest" beside it names the last
//	SESSION/git-sha1/         the private git directory, or git-sha256
//	SESSION/lock              held for the length of each call
//	replaced/SESSION-NAME/    plain copies of the files that an undo removed or replaced
//
// In [Worktrees.Dir], SESSION/ is the worktree, and SESSION.json is its record.
package workspace
