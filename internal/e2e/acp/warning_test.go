//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
)

func TestWarningsReachTheProgramWithEitherVerdict(t *testing.T) {
	const vague = "# Tidy\n\n## Why\n\nIt is a mess.\n\n## How\n\nSweep, and then dust.\n\n## When\n\nSoon.\n"
	w := newWorld(t).host(qwen(
		reply{acptest.Propose(vague)},
		reply{acptest.Propose(vague + "Really.\n")},
		reply{acptest.Say("Swept.")},
	)).plan()
	w.Answer("exit_plan_mode", fields{"approved": false})
	w.Question("exit_plan_mode")
	warning := w.Now().Plan.Warnings[0].Message
	w.told(2, "plan", "Mend these too:\n- "+warning)

	w.Approve("manual")
	w.Choose("execute")
	w.told(3, "default", "despite these warnings", warning)
}
