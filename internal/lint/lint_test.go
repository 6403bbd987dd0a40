package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"planroom/internal/lint"
	"planroom/internal/markdown"
	"planroom/planmode"
)

// planOf returns a plan with a step for each script. One that starts with "sh:" is for sh, and any other for bash.
func planOf(scripts ...string) string {
	var plan strings.Builder
	for i, script := range scripts {
		script, posix := strings.CutPrefix(script, "sh:")
		fmt.Fprintf(&plan, "## Step %d: Part %d\n\n```%s\n%s\n```\n\n", i+1, i+1, map[bool]string{true: "sh", false: "bash"}[posix], script)
	}
	return plan.String()
}

func inspect(t testing.TB, before *planmode.Plan, text string, runbook bool) []planmode.Warning {
	t.Helper()
	steps, err := before.Preview(text, markdown.Steps)
	if err != nil {
		t.Fatal(err)
	}
	return lint.Plan(text, steps, runbook)
}

func codes(warnings []planmode.Warning) string {
	var list []string
	for _, w := range warnings {
		list = append(list, fmt.Sprintf("%s@%d", w.Code, w.Step))
	}
	return strings.Join(list, " ")
}

func TestShellWarnings(t *testing.T) {
	for _, c := range []struct {
		want, says string
		scripts    []string
	}{
		{"shell_state@2", "“cd cache”", []string{"cd cache", "rm -f ./*.log"}},
		{"shell_state@2", "“cd web”", []string{"cd web && npm ci", "npm test", "npm run build"}},
		{"shell_state@3", "“pushd /srv”", []string{"pushd /srv", "echo next", "echo 1 > stamp"}},
		{"shell_state@2", "“cd app”", []string{"cd app", "cd cache\nrm -f ./*.log"}},
		{"shell_state@2", "“cd api”", []string{"cd api\nmake", "cd ../web\nmake"}},
		{"shell_state@2", "“cd api”", []string{"if true; then cd api; fi", "(cd /tmp); make"}},
		{"shell_state@2", "“cd app”", []string{"cd app\nls", "cd build\nrm -f ./*.o"}},
		{"shell_state@2", "“cd logs”", []string{"cd logs", "echo *.log"}},
		{"", "", []string{"cd api && make", "cd web && make", "cd web/docs\nmake", "echo 'all done'"}},
		{"", "", []string{"cd cache", "cd cache\nrm -f ./*.log"}},
		{"", "", []string{"cd cache", `cd "$HOME"` + "\nls"}},
		{"", "", []string{"(cd cache && ls)\nx=$(cd cache; pwd)", "make"}},
		{"", "", []string{"cd cache\nls\ncd ..", "pushd a; ls; popd", "cd b; ls; cd -", "make"}},
		{"", "", []string{"make", "cd cache"}},

		{"shell_state@2", "“export REGION”", []string{"export REGION=north", `echo "[$REGION]"`}},
		{"shell_state@2", "“DIR=…”", []string{"sh:DIR=$(mktemp -d)", `sh:rm -rf "${DIR:-}/"*`}},
		{"shell_state@2", "“N=…”", []string{"N=1", "echo $((N + 1))"}},
		{"shell_state@2", "“read name”", []string{"read -r name < who.txt", `echo "$name"`}},
		{"shell_state@2", "“export PROFILE”", []string{"export PROFILE=staging", "cloud delete"}},
		{"shell_state@2", "“export PROFILE”", []string{"sh:export PROFILE=staging\ncloud list", "deploy"}},
		{"shell_state@2", "“source venv/bin/activate”", []string{"source venv/bin/activate\npip -V", "pytest"}},
		{"shell_state@2", "“tidy()”", []string{"tidy() { rm -f x; }", "tidy"}},
		{"shell_state@2", "“ssh db1”", []string{"ssh db1", "rm -rf old"}},
		{"shell_state@1", "“sudo -i”", []string{"sudo -i\nrm -rf old"}},
		{"", "", []string{"X=1\necho $X", "X=2\necho $X", "for X in a b; do echo $X; done"}},
		{"", "", []string{"X=1 make", `echo "$X" '$Y'`}},
		{"", "", []string{"export LC_ALL=C\nsort a", "export OS=a\nmake", "OS=b make"}},
		{"", "", []string{". ./env\nmake", ". ./env\nmake test"}},
		{"", "", []string{"ssh db1 uptime\nssh db1 <<END\nuptime\nEND\necho uptime | ssh db1", "make"}},

		{"placeholder@1 syntax@1", "<host-name>", []string{"touch started\necho <host-name>"}},
		{"placeholder@1", "overwriting", []string{"cp <name> backup"}},
		{"placeholder@1", "<pod name>", []string{"kubectl logs --pod=<pod name> -f"}},
		{"placeholder@1", "<your-key>", []string{`KEY="<your-key>"`}},
		{"placeholder@1", "<name>", []string{`mkdir "<name>"`}},
		{"placeholder@1", "{{ host }}", []string{"ping {{ host }}"}},
		{"", "", []string{`curl -d '<a>b</a>' x` + "\n" + `mail "Al <al@example.com>"` + "\ndocker ps --format {{.ID}}"}},
		{"placeholder@1", "YOUR_TOKEN", []string{"login --token YOUR_TOKEN"}},
		{"", "", []string{"sort <in >out\nsort <in 2>log\necho '<b>' \"$YOUR_NAME\" # <name>\ncat <<END\n<name>\n$ ls\nEND"}},

		{"prompt@1", "“$ echo hello”", []string{"$ echo hello\nhello"}},
		{"prompt@1", "me@box", []string{"me@box:~/src$ make"}},
		{"prompt@1", "“> npm test”", []string{"> npm test"}},
		{"prompt@1", "deploy.sh", []string{"> ./deploy.sh"}},
		{"prompt@1", "bash-5.1", []string{"bash-5.1$ ls"}},
		{"prompt@1", "~/app", []string{"~/app $ ls"}},
		{"prompt@1", "comment", []string{"# apt-get update"}},
		{"prompt@1 syntax@1", "“$ ls”", []string{"$ ls\n(3 files"}},
		{"", "", []string{"$CC main.c\n> empty.log\n# a note"}},

		{"syntax@2", "“if true; then”", []string{"true", "touch x\nif true; then"}},
		{"syntax@1", "nested", []string{strings.Repeat("$(", 20_000) + "a" + strings.Repeat(")", 20_000)}},
		{"syntax@1", "needs bash", []string{"sh:names=(a b)"}},
		{"syntax@1", "needs bash", []string{"sh:true && [[ -f a ]]"}},
		{"syntax@1", "needs bash", []string{"sh:set -euo pipefail"}},
		{"", "", []string{"names=(a b)\n[[ -e x ]] && diff <(ls) <(ls)"}},
	} {
		warnings := inspect(t, &planmode.Plan{}, planOf(c.scripts...), true)
		if got := codes(warnings); got != c.want || c.says != "" && !strings.Contains(warnings[0].Message, c.says) {
			t.Errorf("%.200q: got %q, want %q saying %q: %v", c.scripts, got, c.want, c.says, warnings)
		}
	}
}

func TestOnlyRunbookHasShellWarnings(t *testing.T) {
	if warnings := inspect(t, &planmode.Plan{}, planOf("cd cache", "$ rm <name>"), false); warnings != nil {
		t.Errorf("got %v", warnings)
	}
}

func TestACompletedStepHasNoWarningButMayCauseOne(t *testing.T) {
	before := &planmode.Plan{Steps: []planmode.Step{
		{Title: "Enter", Body: "```sh\ncd cache\ncp <a> b\n```", Status: planmode.StepCompleted},
	}}
	if got := codes(inspect(t, before, planOf("rm -f ./*.log"), true)); got != "shell_state@2" {
		t.Errorf("got %q", got)
	}
}

func TestWarningsAreBounded(t *testing.T) {
	warnings := inspect(t, &planmode.Plan{}, planOf(strings.Split(strings.Repeat("$ ls,", 49)+"$ ls", ",")...), true)
	if len(warnings) != 20 || !strings.Contains(warnings[19].Message, "30 more") {
		t.Errorf("got %d warnings, ending in %v", len(warnings), warnings[len(warnings)-1])
	}
}

func FuzzBlocks(f *testing.F) {
	for _, script := range []string{"cd a", "export A=$(b)", "f() { cp <x> y; }", "$ ls (", "sh:a=(b)", "cat <<E\n$a\nE", "for a in; do :; done"} {
		f.Add(script, "echo $A > b")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		text := planOf(first, second)
		steps, err := (&planmode.Plan{}).Preview(text, markdown.Steps)
		if err != nil {
			return
		}
		for _, w := range lint.Plan(text, steps, true) {
			if w.Step > len(steps) || w.Message == "" || strings.Contains(w.Message, "\n") {
				t.Errorf("a malformed warning: %+v", w)
			}
		}
	})
}
