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
	if _, prose := d.root.FirstChild().(*ast.Paragraph); !prose || len(descendants[*ast.Heading](d.root)) > 0 {
		return true
	}
	return slices.ContainsFunc(steps, func(step planmode.ParsedStep) bool {
		kept := slices.ContainsFunc(plan.Steps, func(old planmode.Step) bool { return old.Title == step.Title })
		return kept || len(steps) > 1 && (step.Start == 0 || len(Commands(step.Body)) > 0)
	})
}
