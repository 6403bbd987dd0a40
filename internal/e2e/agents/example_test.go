//go:build unix

package agents_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/example"
)

const revenue = "category,revenue\nGarden,98.80\nKitchen,88.75\nBooks,87.00\nToys,49.50\n"

func (s session) expectFile(name, want string) {
	s.t.Helper()
	if got, err := os.ReadFile(filepath.Join(s.workspace().Folder, name)); string(got) != want {
		s.t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func TestTheExampleStraysIsUndoneAndFinishesInItsOwnRepository(t *testing.T) {
	w := newWorld(t, "--check", "false")
	w.WriteFile("mine-last-year.csv", "keep me\n")
	w.WriteFile("../home/ignored", "*.csv\n")
	w.WriteFile("../home/.gitconfig", "[core]\nautocrlf = true\nexcludesFile = ~/ignored\n")
	s := w.propose(example.Plan()).approve("manual")
	s.Choose("execute")
	s.Choose("execute")
	s.Question("confirm_step")
	expectFiles(t, w.admin.Diff(s.SessionID, "step=2").Files, "products.csv modified no, revenue-last-year.csv deleted no, orders.csv modified step")

	w.runner.Interrupt()
	w.startRunner()
	s.undo(2)
	s.Answer("confirm_step", rig.Fields{"action": "revise", "feedback": example.Revised()})
	s.Question("exit_plan_mode")
	s.ExpectSteps("completed pending pending pending pending")
	s.approve("auto").rest().ExpectSteps("completed completed completed completed completed")

	expectFiles(t, w.admin.Diff(s.SessionID, "").Files, "orders.csv added step, revenue.csv added step, summary.txt added step")
	s.expectFile("revenue.csv", revenue)
	s.expectFile("summary.txt", "Revenue is 324.05. Garden leads.\n")
	if n := strings.Count(s.text("step_output"), "Read 10 orders."); n != 1 {
		t.Errorf("the first step ran %d times", n)
	}
	rig.Contains(t, w.Git("-C", s.workspace().Folder, "log", "--format=%s"), "Tidy the orders\nUndo: Tidy the orders\nTidy the orders\nRead the sample orders\n")
	w.expectWork("mine-last-year.csv=keep,me")
}

func TestEachRunOfTheExampleBeginsAfreshWithGitOrWithout(t *testing.T) {
	w := newWorld(t)
	run := func() {
		first, handed := w.propose(example.Plan()), w.propose(example.Plan())
		handed.Question("exit_plan_mode")
		second := w.receive(handed.SessionID)
		for _, s := range []session{first.approve("auto"), second.approve("auto")} {
			s.rest().ExpectSteps("completed completed completed completed")
			s.expectFile("revenue.csv", revenue)
		}
		if first.workspace().Folder == second.workspace().Folder {
			t.Error("two runs share a folder")
		}
	}
	run()

	bin := filepath.Join(w.Root, "bin")
	rig.Must(t, os.Mkdir(bin, 0o700))
	for _, program := range []string{"sh", "sleep", "awk", "cat", "rm", "sort", "tr"} {
		rig.Must(t, os.Symlink(rig.Need(t, program), filepath.Join(bin, program)))
	}
	w.runner.Interrupt()
	w.Env = append(w.Env, "PATH="+bin)
	w.startRunner()
	run()
	w.expectWork("")
}

func TestTheExampleDoesNothingInSomebodysWorkspace(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("true")).approve("auto").rest()
	s.Post("messages", rig.Fields{"text": example.Plan(), "plan_mode": true})
	s.approve("auto").Question("confirm_step")
	s.ExpectSteps("failed pending pending pending")
	w.expectWork("")
}
