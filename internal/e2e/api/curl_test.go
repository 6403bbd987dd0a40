package api

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/e2e/rig"
)

// The page's sh blocks run as one script. Each must print the text block that
// follows it, or nothing if none does.
func TestTheCurlPageDoesWhatItSays(t *testing.T) {
	t.Parallel()
	rig.Need(t, "curl")
	rig.Need(t, "jq")
	page, err := os.ReadFile("../../../docs/curl.md")
	rig.Must(t, err)
	var script, want strings.Builder
	for _, block := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$").FindAllStringSubmatch(string(page), -1) {
		switch block[1] {
		case "sh":
			script.WriteString("echo '(next block)'\n" + block[2])
			want.WriteString("(next block)\n")
		case "text":
			want.WriteString(block[2])
		default:
			t.Fatalf("a block that is neither sh nor text would go untested:\n%s", block[0])
		}
	}

	r := newRoom(t)
	cmd := exec.Command(rig.Need(t, "sh"), "-euc", script.String())
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "SERVER=" + r.URL, "PERSON=" + rig.AdminToken}
	shell := rig.NewMachine(t).Run(cmd)
	if status := shell.Wait(); status != 0 || shell.Stderr() != "" {
		t.Fatalf("the commands ended with status %d:\n%s%s", status, shell.Stdout(), shell.Stderr())
	}
	id := r.person.get("/sessions").is(200).text("sessions.0.id")
	got := strings.NewReplacer(r.URL, "SERVER", id, "SESSION").Replace(shell.Stdout())
	if diff := cmp.Diff(want.String(), got); diff != "" {
		t.Errorf("output (-docs/curl.md +real):\n%s", diff)
	}
	r.session(id).person.get("").ok(`{"plan":{"status":"completed","revision":2}}`)
}
