// Package claude is what Claude Code does its own way, among the agents that
// package terminal serves: it submits a plan by a tool, whose own Plan Mode holds
// the model back until then, and it keeps its dialogs open while a hook waits.
//
// A review waits in the hook before ExitPlanMode. Approval writes the approved text to the plan
// file, and sets the mode to acceptEdits, which stays after the plan. A step ends when the model
// ends its turn and the agents that it has delegated to have finished.
//
// In a step, what Claude Code would have asked appears on the page and in the terminal, and the
// first answer wins. It has no event for an answer in its own dialog, so the call may stay on the
// page until that tool ends, and an answer there then has no effect.
//
// A reviewer's question refuses ExitPlanMode, and leaves the plan in review. The reply that ends
// the turn is the answer, and the model is then told to call ExitPlanMode again, where a verdict
// reaches it. Edits are refused meanwhile, and a plan file that has changed anyway is not reviewed.
package claude
