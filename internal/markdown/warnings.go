package markdown

import "planroom/planmode"

// Warnings returns the doubts about how [Steps] reads a plan. A warning's Step
// counts from 1 among those steps. A plan that Steps refuses has no warnings.
func Warnings(string) []planmode.Warning { return nil }

// RunbookWarnings returns what to add to [Warnings] where a step's sh and bash
// blocks run as they are written.
func RunbookWarnings(string) []planmode.Warning { return nil }
