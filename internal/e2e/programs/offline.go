package programs

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"planroom/internal/e2e/rig"
)

// offlineVariable is set once the tests are inside their namespace.
const offlineVariable = "PLANROOM_TEST_OFFLINE"

// Main is [rig.Main], with the tests and all that they start cut off from the network.
func Main(m *testing.M) {
	if os.Getenv(offlineVariable) != "" {
		rig.Main(m)
		return
	}
	// The build comes first, since it may have modules to fetch.
	var tests offline
	rig.Main(&tests)
	os.Exit(tests.status)
}

// offline runs this test binary again, in namespaces of its own. The one for
// processes ends whatever a program leaves behind.
type offline struct{ status int }

func (o *offline) Run() int {
	confine := []string{"--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "--die-with-parent"}
	// The manual's pictures show the host's name.
	confine = append(confine, "--unshare-uts", "--hostname", "laptop", "--")
	cmd := exec.Command("bwrap", append(confine, os.Args...)...)
	cmd.Env = append(os.Environ(), offlineVariable+"=1")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		o.status = 1
		if _, ran := errors.AsType[*exec.ExitError](err); !ran {
			fmt.Fprintln(os.Stderr, "these tests need Linux and bubblewrap:", err)
		}
	}
	return o.status
}
