package views

import (
	"fmt"

	"planroom/planmode"
)

// evidenceEntry returns the entry of an event about the workspace. Other events have none.
func evidenceEntry(e planmode.Event, sessionID string) (Entry, bool) {
	switch e.Name {
	case planmode.EventSetupDeclared:
		declared := payload[planmode.SetupDeclared](e)
		words := moveWords(declared.Previous, declared.Workspace)
		return newEntry(e, entryAsk, words, ""), words != ""
	case planmode.EventCheckChanged:
		changed := payload[planmode.CheckChanged](e)
		entry := newEntry(e, entryDecision, "no longer runs the check that this plan began with", changed.From)
		entry.Tone = Busy
		return entry, true
	case planmode.EventOutsideChanged:
		files := planmode.Counts{Files: payload[planmode.OutsideChanged](e).Files}
		return newEntry(e, entryNote, files.String()+" changed outside any step", ""), true
	case planmode.EventEvidenceReported:
		entry := newEntry(e, entryFindings, "", "")
		entry.Findings = attemptFindings(sessionID, payload[planmode.EvidenceReported](e))
		return entry, true
	case planmode.EventStepAccepted:
		entry := newEntry(e, entryDecision, acceptWords(payload[planmode.StepAccepted](e).Step), "")
		entry.Tone, entry.Resolves = Busy, planmode.ActionAccept
		return entry, true
	}
	return Entry{}, false
}

func attemptFindings(sessionID string, p planmode.EvidenceReported) Findings {
	f := Findings{Evidence: p.Evidence, Subject: fmt.Sprintf("Step %d", p.Step), Link: filesPath(sessionID, p.PlanNumber, p.StepID, p.Attempt)}
	switch {
	case p.Step == 0:
		f.Subject = "An earlier step"
	case p.Attempt > 1:
		f.Subject = fmt.Sprintf("Attempt %d at step %d", p.Attempt, p.Step)
	}
	return f
}

func acceptWords(step int) string { return fmt.Sprintf("accepted step %d as done", step) }

// driftEntry takes its reason from the line before, on which the step ended.
func (l Log) driftEntry(e planmode.Event, step int) Entry {
	reason := fmt.Sprintf("step %d may have gone outside the plan", step)
	if n := len(l.Entries); n > 0 && l.Entries[n-1].Step.Number == step {
		reason = driftReason(step, l.Entries[n-1].Step.Evidence)
	}
	entry := newEntry(e, entryDecision, "paused Auto Execute, because "+reason+".", "")
	entry.Tone = Busy
	return entry
}
