package settings

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"time"

	"golang.org/x/mod/semver"
)

// askFor bounds the wait for an agent to say something of itself.
const askFor = 10 * time.Second

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// Installed returns the version of the agent on PATH, and why it might let a plan or a tool past
// the hooks, if it might. Both are empty without one on PATH, since the agent may be part of an editor.
func (a Agent) Installed(ctx context.Context) (version, shortfall string) {
	program, err := exec.LookPath(a.Command)
	if err != nil {
		return "", ""
	}
	need := fmt.Sprintf("before %s, %s may run a tool when its hook fails", a.Since, a.Name)
	switch version = versionNumber.FindString(outputOf(ctx, program, "--version")); {
	case version == "":
		shortfall = fmt.Sprintf("%s did not tell its version, and %s; see that `%s --version` works", program, need, a.Command)
	case semver.Compare("v"+version, "v"+a.Since) < 0:
		shortfall = fmt.Sprintf("%s is version %s, and %s; upgrade it", program, version, need)
	case a.HasFeatures && hooksOff.MatchString(outputOf(ctx, program, "features", "list")):
		shortfall = fmt.Sprintf("%s has its hooks turned off, so no plan waits for review; run `%s features enable hooks`", a.Name, a.Command)
	}
	return version, shortfall
}

var hooksOff = regexp.MustCompile(`(?m)^hooks\s.*\sfalse\s*$`)

func outputOf(ctx context.Context, program string, arguments ...string) string {
	ctx, stop := context.WithTimeout(ctx, askFor)
	defer stop()
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.WaitDelay = time.Second
	said, _ := cmd.Output() // one that fails has told nothing
	return string(said)
}
