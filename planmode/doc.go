// Package planmode holds the rules of a session, and nothing else: no I/O, no
// clock and no randomness.
//
// # The model
//
// A session is a log of events, and a [State] is what those events add up to. An agent
// asks for things with a [Call]: to enter Plan Mode, to have a plan reviewed, for the next
// step, and so on. A call that needs a person waits until one gives a [Response]. A [Plan] is
// reviewed one revision at a time, and an approved revision runs one [Step] at a time. Each
// run of a step is an attempt. The agent's program is called its runner, to tell it from
// its model: evidence comes only from the runner.
//
// The package is two functions:
//
//   - [State.Decide] turns a [Command] into the events that it causes, or into a [Refusal].
//     All judgement is here: who may do it, whether it fits the state, and what follows.
//   - [State.Apply] folds one event into the state. It judges nothing, and works out as
//     little as it can, so that a change to the rules cannot rewrite what has happened.
//
// Deciding works by applying each event as it is emitted, so state that is rebuilt from the
// log cannot differ from live state. Neither function changes the State that it is called on.
//
// What has ended, or is too large for the state, is kept beside the log in the [History]:
// calls, retry keys, diffs, attached files and a [Fact] for each revision.
//
// # Using it
//
// The caller owns the world. For each command it must do this, as internal/session does:
//
//  1. Load the state, and those entries of the history that the command's Needs method lists.
//  2. Call Decide with an [Input]: who is asking, the time, those entries, and the functions
//     that read Markdown and join diffs.
//  3. Store the [Outcome]'s Events and Added in one atomic write, on condition that the log
//     has not grown since step 1. If it has, begin again.
//  4. Only then reply, and tell the watchers.
//
// Step 3 is what makes a decision apply once: the second of two rival responses is decided
// again, finds its call closed, and is refused. The package's example takes a plan from its
// submission to its first step.
//
// # Where a decision goes
//
// The agent submits a plan with the call exit_plan_mode. [MakeCall] (makecall.go) checks what
// all calls share, and hands over to the open method of the call's arguments, here
// [ExitArguments] (review.go). That reads the steps with Plan.revise (revision.go), and emits
// the event that asks. The call now waits in [State.Pending].
//
// A person's [Respond] (respond.go) checks their role and that the call still waits, and ruleFor
// picks the rule for that kind of call, here acceptReview. An approval emits the response itself,
// call_closed with the agent's [Result], plan_mode_exited and plan_progress. Open comments go
// into the result whatever the verdict (feedback.go).
//
// # Where a step goes
//
// The agent calls next_step, and the rules pick the step (run.go). In Auto the call resolves at
// once. In Manual, or after a failure, it waits for a person, whose answer goes to acceptAction.
// Either way decision.start begins the attempt, and the result tells the agent to execute it.
//
// The agent ends the attempt with finish_step, in [FinishArguments]. Plan.holdToCheck (guard.go)
// fails the step if a required check has not passed, and decision.advance completes the plan once
// no step is open.
//
// If the plan is revised, Plan.revise carries each completed step into the new revision, so that
// it does not run again. A step keeps its id for as long as it keeps its title. [MatchSteps] also
// recognises a reworded step, but only for comments, warnings and the comparison of revisions.
//
// # Where a diff goes
//
// Before finish_step, the runner sends [ReportEvidence] (report.go) with the files that the attempt
// changed. decision.addAttempt has [Input.Name] mark which of them the plan names, and
// [Input.Combine] join them to the step's diff and the plan's. All three diffs go into the history,
// each under a [DiffKey]. The event, evidence_reported, and the state have only their counts,
// as [Evidence]. If the approval asked for it, a step that strayed from the plan pauses Auto.
//
// # Where an undo goes
//
// Only the runner has the files, so an undo is a conversation in the log. [UndoStep] (undo.go) asks,
// and [ReportUndo] (undoreport.go) answers. No step starts until it has ended.
//
//	undo_requested ──▶ undo_begun ──▶ step_undone
//	      │                │
//	      └────────────────┴────────▶ undo_refused
//
// The runner changes no file until undo_begun is stored, and Cancel withdraws nothing after it.
// On step_undone the step is pending again. The diffs of the step and the plan go back to the
// copies that decision.keepDiffsForUndo made before the step.
//
// # Adding a rule
//
//  1. Declare the command in a file named for its subject, and list it at [Command]. Give it a Needs
//     method and a decide method.
//  2. In decide, first admit the actor with asPerson, asAgent or asEither. Then check each field, with
//     the helpers of field.go and a limit in limits.go, and then the state. A refusal says what to do.
//  3. Change the state only by emitting events, with decision.activity or decision.notice. Name a new
//     event in event.go, and fold it in apply.go. Put whatever was worked out into its payload. A retry
//     should emit nothing.
//  4. If State changes its shape or meaning, raise snapshotVersion in internal/session. If an older
//     release would misread the log, the stored format needs a new version: see internal/store.
//  5. Tell the rule as a story in testdata, whose README gives the language. promise_test.go plays
//     random sessions against the promises that every rule must keep, so give the command a move in
//     moves_test.go.
//  6. Describe its route and its events in server/openapi.
//
// # The files
//
// The machinery:
//
//	decide.go, apply.go          the two functions
//	state.go, history.go         what they work on
//	event.go, payload.go         what the log holds
//	refusal.go, expect.go        saying no, and to a sender who was looking at another plan
//	decode.go, field.go          strict input, within limits.go
//
// A conversation:
//
//	message.go, activity.go      what people write, and what an agent shows of its work
//	call.go, makecall.go         calls
//	respond.go                   responses, of which the first valid one wins
//	enter.go, ask.go             Plan Mode, questions and tool requests
//	excerpt.go                   what the state keeps of a large tool input
//	allowance.go                 allowing like requests for the rest of a revision
//	cancel.go, claim.go          Cancel and deadlines; a new runner taking over
//	external.go                  what was decided in an agent's own terminal
//	plainreview.go               a verdict that waits to be collected, by an agent that runs no steps
//	rename.go, archive.go        renaming, archiving and deleting
//	news.go                      what people should hear of: a plan that has finished, failed or come back
//	seal.go                      making a salvaged session safe to restore
//
// A plan:
//
//	plan.go, step.go, fact.go    the types
//	review.go, revision.go       the verdict; how steps carry into the next revision
//	match.go, likeness.go        which step is which; when one text counts as another reworded
//	edits.go, draft.go           a reviewer's edits that go back with it; whose text Runbook submits
//	warning.go, repeat.go        where the steps may not be what was meant
//	attach.go                    the files that a revision names, for readers with no checkout
//	comment.go, discuss.go       threads, which feedback.go words for the agent
//	mention.go, ping.go          whom an "@Name" means; who is to hear of a remark
//	question.go                  what reviewers ask the agent, without sending the plan back
//	reanchor.go, passage.go      how a comment follows its text into a revision
//	quote.go, showntext.go       which occurrence of some words was selected
//
// A step:
//
//	run.go, attempt.go           starting and finishing, in Manual and Auto
//	workspace.go                 where the agent works, and what it can do
//	diff.go, evidence.go         what an attempt changed, in full and in counts
//	path.go, diffsize.go         how a diff spells odd names, and keeps within its size
//	report.go, reportcheck.go    taking in a runner's report
//	guard.go                     the check and the pause that an approval can require
//	accept.go                    completing a failed step on a person's word
//	linecomment.go               comments on a diff
//
// Going back:
//
//	target.go                    which step can be gone back to, and when
//	undo.go, undoreport.go       taking a step back
//	redo.go                      another attempt, on top of the last
//
// Another agent:
//
//	transfer.go                  handing what is left of a plan to a new session
//	receive.go, proposal.go      putting it up for review there, and what it brings along
//
// Who may do what:
//
//	role.go, share.go, link.go   roles, members and guests
//	reviewers.go                 who was asked to review, and who decided
//	secondapprover.go            nobody approves their own plan
//	borrow.go                    sessions on someone else's runner
//	orphan.go                    sessions whose agent's token has ended
package planmode
