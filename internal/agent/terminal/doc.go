// Package terminal answers the hooks of an agent that a person drives from a
// terminal, so that its plans wait for a team's review and are carried out one
// step at a time. An [Agent] supplies what differs between the programs.
//
// Such an agent starts a process for each event, several at once. What they must
// know of each other is in a [Folder] for the conversation, under a lock. That
// state only says where to ask: the server says whether a tool may run. Each
// process reaches it through a [Link], which bounds how long a person at the
// terminal is kept waiting by an outage.
//
// [Hook.Answer] reads an [Event], and has the agent answer it for a [Conversation]:
//
//	turn.go, instruction.go   prompts, the ends of turns, and what prolongs one
//	tool.go, permission.go    the gate, and the agent's own questions about a tool
//	review.go                 a plan's verdict, the team's or the terminal's
//	reviewer_question.go      a question that the model answers while its plan waits
//	step.go, tracker.go       handing steps over, with their evidence
//	card.go, watcher.go       waiting for a person, and tidying up after a kill
//	relay.go                  activity for the page
//
// # What is sent
//
// Nothing is sent, and no server is needed, until a conversation enters Plan Mode. Before then only
// its latest prompt is kept, on disk. From then on the server gets that prompt and the later ones,
// the model's replies and plans, each tool's input and output, the files that a plan names, and
// each step's diff.
//
// # What the person at the terminal can do
//
// A plan that they take further without the team is recorded as external, and its steps are not
// held. A prompt during a step fails it as interrupted, unless a line of the reply begins with
// [prompt.MarkDone]. Entering Plan Mode during a run cancels that plan. Esc withdraws a call that
// waits. They can also remove the hooks or delete the state, which lifts the gate.
//
// # When something fails
//
// If the server is away for [Hook.Patience] or refuses the token, a plan is refused, as is any tool
// in a reviewed plan. Planning and other work go on, and a call that already waits goes on waiting.
// Of what happens meanwhile, only a verdict and the latest prompt are sent later. A hook that
// crashes, or whose state is damaged, refuses too. One that is killed as it waits has left a
// process behind to take its call down: see [Hook.Watch].
//
// # On disk
//
// [Hook.Dir] has a folder for each conversation, named by a digest of its id:
//
//	state.json   what one hook leaves for the next; it exists once the conversation has planned
//	prompt       the latest prompt, until then
//	lock         held while a hook works on the state
//	CALL-ID      locked by the hook that waits for that call
package terminal
