package views

import (
	"fmt"
	"slices"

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

// syntaxInDoubt reports whether Runbook may refuse a step because a block does not parse.
func syntaxInDoubt(plan *planmode.Plan, step planmode.Step) bool {
	return slices.ContainsFunc(warningsOn(plan, step), func(w planmode.Warning) bool { return w.Code == planmode.WarnSyntax })
}
