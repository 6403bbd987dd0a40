// Package model is the agent that a language model drives.
//
// The model only ever asks. What a call may do is settled by the gate, from the
// session as it stands when the call is about to run, whatever the prompt said
// and whichever tools were offered.
//
// Nothing stays in memory between turns. Each change to the conversation is a
// record in the session's log, written before it is acted on, so a runner that
// is killed at any point leaves the next one enough to carry on.
//
// # The gate
//
//	mode                   writes                      commands
//	normal                 each waits for a person     each waits for a person
//	planning               only the plan file          sandboxed, or else each waits for a person
//	answering a reviewer   none                        none
//	in a step              run                         run
//	between steps          none                        none
//
// Turning on Plan Mode withdraws a waiting approval, and stops a running command. A call that
// follows a denial, a question, a step's report or a change of mode in the same reply is not run,
// since the model wrote it without knowing the result. Only a further question is still asked.
//
// # The conversation
//
// A message that a person sends while the model works is read before its next reply, and does not
// answer a question that waits. After a Keep Planning with no feedback, the same text cannot be
// submitted again until a person has said something. The workspace's AGENTS.md is read at each
// turn. Records are the same for every provider, so a session carries on under another model.
//
// A reviewer's question is answered on a copy of the conversation. If the plan is sent back, the
// model is reminded of its latest answers. If it is approved, the model keeps only what is on open
// comments, so no other question can steer a step.
//
// When the provider says that the context is full, older turns are summarised, and the plan is kept
// word for word. Any other error that outlasts the provider's retries ends the turn or fails the
// step, with its cause. So does a reply that is cut off at its token limit, none of whose calls run.
//
// # On disk
//
// [Agent.StateDir] has SESSION/plan.md and SESSION/scratch/. Both can be lost, since the plan comes
// back from the log.
package model
