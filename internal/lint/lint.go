// Package lint finds what would make a plan run otherwise than its author meant:
// doubts about how its steps were read and, for Runbook, faults in its shell blocks.
//
// It only reads. What it finds are warnings, which never refuse a plan.
package lint

import (
	"fmt"
	"slices"

	"planroom/internal/markdown"
	"planroom/planmode"
)

// maxShellWarnings keeps a plan of a thousand faulty blocks readable.
const maxShellWarnings = 20

// Plan returns the warnings about a revision's text and its steps. With runbook, the steps' shell
// blocks are checked too. It is a [planmode.Inspector].
func Plan(text string, steps []planmode.Step, runbook bool) []planmode.Warning {
	warnings := markdown.Warnings(text)
	if !runbook {
		return renumbered(warnings, text, steps)
	}
	warnings = append(warnings, markdown.RunbookWarnings(text)...)
	return append(renumbered(warnings, text, steps), shellWarnings(steps)...)
}

// renumbered changes each warning's Step from its place in the text to its number in the revision,
// where completed steps come first. It drops the warnings about completed steps, which will not
// run.
func renumbered(warnings []planmode.Warning, text string, steps []planmode.Step) (kept []planmode.Warning) {
	if !slices.ContainsFunc(warnings, func(w planmode.Warning) bool { return w.Step > 0 }) {
		return warnings
	}
	parsed, _ := markdown.Steps(text) // a text that cannot be read has no warning about a step
	for _, w := range warnings {
		if w.Step > 0 {
			source := planmode.Range{Start: parsed[w.Step-1].Start, End: parsed[w.Step-1].End}
			i := slices.IndexFunc(steps, func(s planmode.Step) bool { return s.Source == source })
			if i < 0 || steps[i].Status == planmode.StepCompleted {
				continue
			}
			w.Step = steps[i].Number
		}
		kept = append(kept, w)
	}
	return kept
}

// shellWarnings reads the blocks in the order in which they run. Those of completed
// steps get no warning, but a later block may count on what they did.
func shellWarnings(steps []planmode.Step) (warnings []planmode.Warning) {
	var earlier leftovers
	for _, step := range steps {
		for _, command := range markdown.Commands(step.Body) {
			b := parse(command)
			if step.Status != planmode.StepCompleted {
				for _, w := range append(b.faults(), earlier.warnOfMissed(b)...) {
					w.Step = step.Number
					warnings = append(warnings, w)
				}
			}
			earlier.record(b)
		}
	}
	if len(warnings) > maxShellWarnings {
		last := &warnings[maxShellWarnings-1]
		last.Message += fmt.Sprintf(" The blocks from here on have %d more warnings, which are not shown.", len(warnings)-maxShellWarnings)
	}
	return warnings[:min(len(warnings), maxShellWarnings)]
}

func warning(code planmode.WarningCode, format string, args ...any) planmode.Warning {
	return planmode.Warning{Code: code, Message: fmt.Sprintf(format, args...)}
}
