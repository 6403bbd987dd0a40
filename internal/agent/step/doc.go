// Package step owns one attempt at a step, for every kind of agent.
//
// [Tracker.Begin] takes a snapshot of the workspace. [Tracker.End] takes another,
// runs the checks, reports both as evidence, and only then finishes the step.
// [Tracker.Recover] reports the attempts that a Cancel, a claim or a crash ended
// first, and [Tracker.Undo] takes attempts back. Hooks begin and end a step in
// different processes, so all that passes from one half to the other is on disk.
//
// A runner may give each session a worktree: see [Tracker.For], [Tracker.Prepare] and [Tracker.Commit].
//
// Nothing here stops a step for want of a snapshot: the step runs, and is
// reported as not tracked, with the reason. A check is the opposite, and fails
// its step whenever it has not been seen to pass.
//
// # Evidence
//
// Evidence is a request of its own, sent before finish_step. The event that ends a step also ends
// the runner's work on it, so nothing could follow it, and a cancelled attempt has no finish_step
// at all. Whatever a person edits during an attempt counts as that attempt's.
//
// Changes outside any step are looked for when a plan is submitted, before each attempt and after
// each check. Only their names and counts are sent, since they may be a person's own work.
//
// Two sessions overlap if their attempts are open at once in one folder, under one user's account.
// Both are marked, since neither diff can be trusted, and neither can be undone.
//
// # Checks
//
// A check is a command that a person chose, with --check or beside an approval. It is never taken
// from the plan's text. It runs in the workspace before the first step, after each attempt, and
// before a step if files have changed since it last ran, so that people can tell whether the step
// broke it. It fails if it cannot start or passes its time limit. Unless [Tracker.Confine] is set
// it has the user's permissions, and so runs whatever the agent wrote.
//
// # Undo
//
// Only this machine has the files, so an undo is an exchange in the session's log, and no step
// starts until it has ended:
//
//	undo_requested -> every path is looked at -> undo_begun -> copy, restore -> step_undone
//
// An obstacle at any point ends it with undo_refused. Storing undo_begun is the point of no return:
// nothing is changed before it, and Cancel withdraws nothing after it, so a race between the two
// has one outcome. An attempt that was not tracked, overlapped another or had its diff taken late
// cannot be undone.
//
// # Commits
//
// In a worktree, each attempt's paths are noted, and are committed once the log says that the step
// is completed or undone. Each such step, attempt or undo gets one commit, even if it changed
// nothing. What a skipped or replaced step left goes into the plan's next commit. What a cancelled
// plan left stays uncommitted, unless a later commit takes the same file.
//
// # On disk
//
// These files lie in the session's folder of the [workspace.Store], and go when its snapshots do.
// STEP is the step's id, and N counts its attempts.
//
//	plan.json                     the latest snapshot, and each check's latest result
//	attempt-STEP-N.json           an attempt that has not been reported
//	overlap-attempt-STEP-N.json   exists if another session worked in the folder meanwhile
//	past-attempt-STEP-N.json      the trail of an attempt that has ended, for an undo
package step
