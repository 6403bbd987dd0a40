package api

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"planroom/internal/e2e/rig"
)

// clientTools are installed by make test, at the versions in .ci/client/package.json.
const clientTools = "../../../.ci/client/node_modules"

func TestAGeneratedClientCompilesAndRunsAPlan(t *testing.T) {
	t.Parallel()
	node := rig.Need(t, "node")
	tools, err := filepath.Abs(clientTools)
	rig.Must(t, err)
	if _, err := os.Stat(tools); err != nil {
		rig.Lack(t, "openapi-typescript")
	}
	source, err := os.ReadFile("testdata/client.mts")
	rig.Must(t, err)

	m := rig.NewMachine(t)
	server := m.Serve()
	m.WriteFile("client.mts", string(source))
	m.WriteFile("package.json", `{"type":"module"}`)
	rig.Must(t, os.Symlink(tools, filepath.Join(m.Work, "node_modules")))
	run := func(args ...string) string {
		p := m.Run(exec.Command(node, args...))
		if p.Wait() != 0 || p.Stderr() != "" {
			t.Fatalf("%s failed, or warned", args[0])
		}
		return p.Stdout()
	}

	run("node_modules/.bin/openapi-typescript", server.URL+v1+"/openapi.json", "--output", "schema.ts")
	run("node_modules/.bin/tsc", "--strict", "--module", "nodenext", "--target", "es2022", "--skipLibCheck", "--types", "openapi-fetch", "client.mts")
	const want = "agent proposed Total, Write\nmake was not asked about again\ninteraction approved completed\n"
	if got := run("client.mjs", server.URL, server.Admin.NewAgent("generated").Token, server.Admin.Token); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
