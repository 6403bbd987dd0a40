// Package acp drives another program through the Agent Client Protocol.
//
// The program runs its own tools, so Planroom governs only what it asks about:
// it is kept in a mode in which it asks, and is prompted for one thing at a time.
//
// No request of the program's waits for a review. Its request to leave its plan
// mode ends the prompt, and the verdict comes with a later one. That is the only
// way for feedback and edits to reach it, and leaves everything that matters in
// the session's log, so a process can be lost at any time and another told the story.
//
// # Modes
//
// Before each prompt, the program's mode is set to the one in which it plans, or to the one in
// which it asks before it acts. dialect.go has those of each known program, which is recognised by
// the name that it reports, so a wrapper or npx works too. A program that keeps another value is
// not prompted, and one that switches during a prompt to any value but that for planning is ended.
//
// # Permissions
//
// A person decides each request that comes outside Plan Mode or during a step, even in Auto. A yes
// permits that one call, and never "always". Feedback on a denial ends the reply, and is the next
// prompt. While the program plans its requests are refused, except for writing a plans/*.md in its
// own folder. It is ended if it reports an edit to the workspace then, though by that time the edit has happened.
//
// An allow rule in the program's own settings keeps it from asking, and Planroom learns of such a
// command only as it runs. What it changed is listed as outside any step.
//
// # Plans, questions and steps
//
// A plan is taken from the request to leave plan mode, which is never granted, since the program
// would go straight on with the whole plan. For a program that makes no such request, it is taken
// from its plan file, or from a final reply with a heading and a numbered list.
//
// The model's own questions come as a form that belongs to a tool call and has only text and
// choices. Each is put to people, and outlives the runner. Any other form is refused, such as an
// MCP server's. A reviewer's question goes the other way, as a prompt in the program's plan mode
// whose final reply is the answer. A verdict cancels that prompt.
//
// Each step is one prompt. The protocol has no word for success, so [step.Outcome] is filled in
// from how the reply ended, what was denied and what the model said.
//
// # Processes
//
// Each session has its own process, which gets the runner's environment without Planroom's
// variables and tokens. It ends with its children on Cancel, when the runner stops, after
// [Config.Idle], or when it passes a limit. One that is working also ends if the runner loses its
// lease, since it could not hear a Cancel. The next process is told the plan, its progress and the
// end of the conversation, but not earlier tool output.
package acp
