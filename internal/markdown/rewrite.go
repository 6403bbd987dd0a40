package markdown

import (
	"slices"

	"github.com/yuin/goldmark/ast"

	"planroom/planmode"
)

// Rewrites reports whether text is written as a new version of plan, and not as
// a remark about it. Any text can be read as a plan of one step, so the steps alone cannot say.
func Rewrites(text string, plan *planmode.Plan) bool {
	steps, err := Steps(text)
	if err != nil {
		return true // so that whoever submits it learns why it cannot be read
	}
	d := parse(text)
	// running counts the steps that have commands.
	running := 0
	for _, step := range steps {
		running += min(1, len(Commands(step.Body)))
	}
	kept := slices.ContainsFunc(steps, func(step planmode.ParsedStep) bool {
		return slices.ContainsFunc(plan.Steps, func(old planmode.Step) bool { return old.Title == step.Title })
	})
	if kept && (len(steps) > 1 || running > 0) || len(descendants[*ast.Heading](d.root)) > 0 {
		return true
	}
	// Text that keeps nothing of the plan, not even a heading, must be steps and nothing else.
	list, _ := d.root.FirstChild().(*ast.List)
	switch {
	case running == 0:
		return steps[0].Start == 0 && (list == nil && len(steps) > 1 || list != nil && list.IsOrdered() && list.Start == 1)
	case len(steps) == 1:
		return list != nil || len(descendants[*ast.Paragraph](d.root)) == 0
	default:
		return steps[0].Start == 0 || running == len(steps)
	}
}
