package markdown

import (
	"fmt"
	"slices"

	"planroom/planmode"
)

// Warnings returns the doubts about how [Steps] reads a plan, at most one of
// each code. A plan that Steps refuses has none.
func Warnings(plan string) []planmode.Warning {
	r, err := read(plan)
	if err != nil {
		return nil
	}
	return slices.Concat(
		r.warn(planmode.WarnOneStep, r.unreadSections(),
			"The plan was read as one step, so nothing will pause at %s. To review its parts one by one, give each a heading such as “Step 1: …”."),
		r.warn(planmode.WarnLeftOut, r.leftOut(),
			"No step includes %s, so the plan can finish without that. If it is work, number it along with the other steps, under the same heading."),
	)
}

// leftOut names what looks like work and is in no step.
func (r *reading) leftOut() []excerpt {
	var places []excerpt
	if at := r.todoList(); at != nil && r.todos() == nil && (r.chosen == nil || !r.convincing(r.chosen)) {
		places = append(places, r.excerptAt(at[0]))
	}
	named := map[*section]bool{}
	for _, m := range r.strayMarks() {
		places = append(places, r.excerptAt(m.start))
		named[m.own], named[m.in] = true, true
	}
	for _, s := range r.straySections() {
		if !named[s] {
			places = append(places, r.excerptAt(s.start))
		}
	}
	return places
}

// RunbookWarnings returns what to add to [Warnings] where a step's sh and bash
// blocks run as they are written: which blocks will not run, and which rollbacks
// will. A warning's Step counts from 1 among the steps that [Steps] returns.
func RunbookWarnings(plan string) []planmode.Warning {
	r, err := read(plan)
	if err != nil {
		return nil
	}
	var idle, held []excerpt
	for _, fence := range r.runnable {
		switch c := r.contingencyAt(fence.Pos()); {
		case r.stepAt(fence.Pos()) > 0:
		case c == nil:
			idle = append(idle, r.excerptOf(fence, ""))
		default:
			held = append(held, r.excerptOf(fence, c.name))
		}
	}
	return slices.Concat(
		r.rollbacksInSteps(),
		r.warn(planmode.WarnLeftOut, idle,
			"No step includes %s, so that will not run. Move each block into a step, or mark it as text if it is not meant to run."),
		r.warn(planmode.WarnRollback, held,
			"No step includes %s, so that will not run, even if a step fails. If it must always run, make it a numbered step."),
	)
}

// rollbacksInSteps warns of each step that will carry out a rollback. After the
// first few, the rest share one warning.
func (r *reading) rollbacksInSteps() []planmode.Warning {
	const (
		mostSteps = 5
		format    = "%s will run even if nothing has gone wrong, whatever condition the text sets. If it is only for a failure, move it under an unnumbered “Rollback” heading outside the steps, or mark its blocks as text."
	)
	var warnings []planmode.Warning
	var rest []excerpt
	for i, s := range r.steps {
		places := r.rollbacksIn(s)
		if len(warnings) == mostSteps {
			rest = append(rest, places...)
			continue
		}
		for _, w := range r.warn(planmode.WarnRollback, places, format) {
			w.Step = i + 1
			warnings = append(warnings, w)
		}
	}
	return append(warnings, r.warn(planmode.WarnRollback, rest, format)...)
}

// rollbacksIn names the blocks of a step that may be for a failure, or the step itself if it has that name and no block.
func (r *reading) rollbacksIn(s step) []excerpt {
	named := r.chosen != nil && namesRecovery(s.title)
	hinted := r.chosen != nil && hintsAtFallback(s.title, true)
	var places []excerpt
	for _, fence := range r.commandsIn(s.start, s.end) {
		switch c := r.contingencyAt(fence.Pos()); {
		case named, hinted:
			places = append(places, r.excerptOf(fence, s.title))
		case c != nil && (c.section != nil || c.start >= s.start): // a lead-in reaches no further than its step
			places = append(places, r.excerptOf(fence, c.name))
		default:
			if hint := r.fallbackOver(fence, s); hint != "" {
				places = append(places, r.excerptOf(fence, hint))
			}
		}
	}
	if named && places == nil {
		return []excerpt{{offset: s.start, text: s.title}}
	}
	return places
}

// warn returns one warning about some places, or none if there are none.
func (r *reading) warn(code planmode.WarningCode, places []excerpt, format string) []planmode.Warning {
	if len(places) == 0 {
		return nil
	}
	return []planmode.Warning{{Code: code, Message: fmt.Sprintf(format, r.list(places))}}
}
