package example_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"planroom/internal/example"
	"planroom/internal/markdown"
	"planroom/planmode"
)

func steps(t *testing.T, plan string) []planmode.ParsedStep {
	t.Helper()
	steps, err := markdown.Steps(plan)
	if err != nil {
		t.Fatal(err)
	}
	return steps
}

func TestRevisionMendsOneStepAddsOneAndChangesNoOther(t *testing.T) {
	plan, revised := steps(t, example.Plan()), steps(t, example.Revised())
	if len(plan) != 4 || len(revised) != 5 || revised[2].Title != "Validate the orders" {
		t.Fatalf("plan = %+v\nrevised = %+v", plan, revised)
	}
	for i, step := range slices.Delete(revised, 2, 3) {
		if step.Title != plan[i].Title || (step.Body != plan[i].Body) != (i == 1) {
			t.Errorf("step %q became %+v", plan[i].Title, step)
		}
	}
	if got := markdown.Title(example.Plan()); got != example.Title {
		t.Errorf("the plan's title is %q, want %q", got, example.Title)
	}
}

func TestValidationCatchesBadOrders(t *testing.T) {
	script := markdown.Commands(steps(t, example.Revised())[2].Body)[0].Script
	for order, valid := range map[string]bool{
		"2,Toys,1,3.50": true, "1,Toys,1,3.50": false, "2,,1,3.50": false, "2,Toys,0,3.50": false, "2,Toys,1,free": false,
	} {
		scratch := t.TempDir()
		if err := os.CopyFS(scratch, example.Files()); err != nil {
			t.Fatal(err)
		}
		orders := "order,category,quantity,price\n1,Books,1,2.00\n" + order + "\n"
		if err := os.WriteFile(filepath.Join(scratch, "orders.csv"), []byte(orders), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = scratch, []string{"PATH=" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		if (err == nil) != valid || strings.Contains(string(out), "line 3") == valid {
			t.Errorf("order %q: error %v, output %q", order, err, out)
		}
	}
}
