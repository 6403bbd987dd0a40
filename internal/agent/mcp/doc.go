// Package mcp is a Model Context Protocol server, through which the model of any
// host has its plan reviewed and is handed the steps. It has no hold on the host's other tools.
//
// Hosts give up on a slow call, so none lasts longer than [MaxWait]. A call first
// stores its request, and then pursues it for the time that is left. The tool wait
// pursues whatever is stored, in this process or a later one. No verdict is stored:
// each result is worked out from the session as the server has it at that moment.
//
//	tools.go, words.go, result.go        what the model sees
//	call.go, conversation.go, state.go   a call's time limit, its lock, and what it stores
//	submit_plan.go and the like          each tool's request
//	create.go                            the session of a first plan
//	follow.go, cleanup.go                what goes on between calls, and at the start
//
// A repeated call acts once: a text that was just sent back gets that verdict again, next_step
// gives the open step again, and an attempt's first report stands. Another text replaces a plan
// that is in review, and is refused while an approved plan is under way. A call that cannot be
// taken is an error with no state.
//
// A model hears only by calling a tool. So it learns of Cancel at its next call, and a step stays
// open if it stops calling or the host is restarted, with whatever changes meanwhile in its diff.
// What it writes after its first submit_plan and outside a step is listed as outside any step. The
// server gets no prompts and no other tool calls.
//
// [Config.Dir] has a folder for each session, with the state.json and lock of a [terminal.Folder].
// A session can be continued only on its machine and in its workspace, for up to 30 idle days.
package mcp
