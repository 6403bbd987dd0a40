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
//	named.go       reads single files under the same rules, to attach to a plan
//	trail.go       records what it takes to reverse the changes
//	undo.go        reverses them: undo_survey.go looks for obstacles, undo_replaced.go
//	               copies what will go, and undo_restore.go changes the workspace
//	repository.go  finds the user's repository; index.go reads its index
//	git.go         starts git; objects.go writes and reads blobs with it
//	store.go       the folders of sessions; sweep.go bounds them
//
// Errors are short clauses, which people read after "Not tracked: ".
package workspace
