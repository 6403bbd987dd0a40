package views

import (
	"fmt"
	"slices"

	"planroom/internal/lint"
	"planroom/internal/markdown"
	"planroom/planmode"
)

func warningCount(n int) string {
	if n == 1 {
		return "1 warning about what will run"
	}
	return fmt.Sprintf("%d warnings about what will run", n)
}

// warningsOn returns the plan's warnings about one step.
func warningsOn(plan *planmode.Plan, step planmode.Step) []planmode.Warning {
	return slices.DeleteFunc(slices.Clone(plan.Warnings), func(w planmode.Warning) bool { return w.Step != step.Number })
}

// unparsable reports whether Runbook will refuse a step for its syntax. Only a
// step that was warned of is parsed again, since a page is drawn at every event.
func unparsable(plan *planmode.Plan, step planmode.Step) bool {
	warned := slices.ContainsFunc(warningsOn(plan, step), func(w planmode.Warning) bool { return w.Code == planmode.WarnSyntax })
	return warned && slices.ContainsFunc(markdown.Commands(step.Body), func(c markdown.Command) bool { return lint.Syntax(c) != nil })
}
