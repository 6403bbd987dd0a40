// Package review is the client behind "planroom review": it puts a Markdown
// plan up for review, waits for the verdict, and tells a terminal how it went.
// It keeps nothing on disk: the server knows which review a later run continues.
//
// # Which review continues
//
// A run continues the review that has its token, file and title, until an approval or a Cancel has
// been collected from it. Standard input and pipes continue only the review that [Review.SessionID]
// names. What happens depends on what the last run left:
//
//   - A plan in review goes on waiting, or is replaced by a changed text as its next revision.
//   - A verdict that was not collected is collected, if the text is the same. Otherwise it is
//     dropped, its feedback is passed on, and the next revision goes up.
//   - After a rejection that was collected, or a withdrawal, the text goes up as the next revision.
//   - A Cancel that was not collected is collected, even if the plan had been approved first. With
//     a changed text, a new plan goes up in that session.
//
// # A verdict is given once
//
// The log has the sum of the submitted text, and names the one process that collected the verdict.
// Feedback is printed and then collected, so none is lost. An approval is collected and then
// printed, so none is given twice. If the process dies in between, the text is on the page, and the
// next run starts a new review.
//
// A process holds its review while it waits, and another run then starts a new one. The hold
// authorises nothing, and is taken over from a process that no longer answers for it.
//
// A server of an earlier release continues nothing, so each run there has a new session.
package review
