package views

import (
	"planroom/planmode"
)

// allowed names what an allowance of some kind covers. The command itself follows apart.
func allowed(kind planmode.Allow) string {
	if kind == planmode.AllowEdits {
		return "edits inside the workspace"
	}
	return "this command"
}

func grantWords(kind planmode.Allow) string {
	return "allowed " + allowed(kind) + " for the rest of the plan"
}

func revokeWords(kind planmode.Allow) string { return "stopped allowing " + allowed(kind) }

func allowanceEntry(e planmode.Event) (Entry, bool) {
	switch e.Name {
	case planmode.EventAllowanceGranted:
		a := payload[planmode.Allowance](e)
		entry := newEntry(e, entryDecision, grantWords(a.Allow), "")
		entry.Call, entry.Widens = a.ToolCallID, true
		return entry, true
	case planmode.EventAllowanceRevoked:
		a := payload[planmode.Allowance](e)
		return newEntry(e, entryDecision, revokeWords(a.Allow), a.Command), true
	case planmode.EventToolAllowed:
		p := payload[planmode.ToolAllowed](e)
		entry := newEntry(e, entryRequest, "Allowed by "+p.Allowance.By.Name, "")
		entry.Tool.Input = p.Input
		return entry, true
	}
	return Entry{}, false
}

// autoAsks says what stops Auto Execute. Only Planroom's own agents use their tools unasked during a step.
func (v Session) autoAsks() string {
	if v.runbook() || v.State.RunsOn(planmode.KindModel) {
		return "Asks only if a step fails"
	}
	return "Asks about failures and tools"
}
