//go:build linux

package model_test

import (
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestWarningsReachTheModelWithEitherVerdict(t *testing.T) {
	const vague = "# Tidy\n\n## Why\n\nIt is a mess.\n\n## How\n\nSweep, and then dust.\n\n## When\n\nSoon.\n"
	w := newWorld(t, llmtest.OpenAI).plan()
	w.use(submit(vague))
	w.answer("exit_plan_mode", rig.Fields{"approved": false})
	warning := w.Now().Plan.Warnings[0].Message
	rig.Contains(t, w.hear().Text(), "Mend these too:\n- "+warning)

	w.use(submit(vague + "Really.\n"))
	w.approve("manual")
	w.execute()
	rig.Contains(t, w.hear().Text(), "despite these warnings", warning)
}
