// Package drift says which files a plan names: among those that a step changed, with [NewNamer],
// and among a workspace's, with [Resolve]. [Links] finds where it does.
//
// A plan is free text, so two questions are asked of each word, with different caution. Any word
// may name a changed file by matching its path, since a wrong guess matches nothing. But only a
// word that is clearly a file's or a folder's name shows that the plan names files at all, since
// from then on every other file is flagged.
//
// # Changed files
//
// A plan names a changed file in prose, in code, in a link or in a drawn tree, by any of these:
//
//   - its path, or the end of its path;
//   - its base name, if no other file in the workspace has the same;
//   - a folder that holds it, or a glob that matches it;
//   - its manifest, if it is a lock file, as go.mod names go.sum.
//
// A renamed file needs both of its paths named. A usual top folder such as src/ stops counting once
// the text names three files in it.
//
// # Attached files
//
// A file is attached to a revision if the plan gives its path, an end of its path that no other
// file has, or a relative or file:// link to it. Folders and globs attach nothing. Lines may follow
// the name, as in cart.go:88, cart.go:64-118, cart.go#L64-L118 or "cart.go (lines 64–118)".
//
// # The files
//
//	scan.go        reads a text line by line; words.go cuts a line, and tree.go follows a drawn tree
//	mention.go     decides what one word may name, with the lists in vocabulary.go
//	index.go       looks a changed file up among the mentions; glob.go has the patterns
//	resolve.go     picks the files to attach
//	links.go       finds the attached files' names in rendered text
package drift
