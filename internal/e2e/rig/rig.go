// Package rig runs the real planroom binary for end-to-end tests.
//
// A test makes a [Machine], starts processes on it, and talks to them through a
// [Client], perhaps by way of a [Proxy] that it can cut. A [Person] answers one
// session's calls, and a [Visitor] fetches pages. Everything listens on
// loopback and ends with the test. The test's package needs
//
//	func TestMain(m *testing.M) { rig.Main(m) }
package rig

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Patience bounds every wait. Only a failing test spends it.
const Patience = 60 * time.Second

const (
	// binaryVariable names the binary under test. Main builds one if it is unset.
	binaryVariable = "PLANROOM_TEST_BINARY"
	// allVariable, set to 1, turns a skip for want of a program into a failure.
	allVariable = "PLANROOM_TEST_ALL"
)

// Main builds planroom once, and runs the package's tests.
func Main(m interface{ Run() int }) {
	if os.Getenv(binaryVariable) == "" {
		dir, err := os.MkdirTemp("", "planroom-test-")
		if err == nil {
			err = build(filepath.Join(dir, "planroom"))
		}
		if err != nil {
			_ = os.RemoveAll(dir)
			fmt.Fprintln(os.Stderr, "build planroom:", err)
			os.Exit(1)
		}
		defer func() { _ = os.RemoveAll(dir) }()
	}
	m.Run()
}

// Overlap lets three of a package's tests run for each core, and not one. It is for
// tests that spend most of their time waiting for leases, retries and grace periods.
// Call it before [Main]. The -parallel flag still wins.
func Overlap() {
	if err := flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))); err != nil {
		panic(err) // only outside a test binary
	}
}

func build(path string) error {
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, "planroom").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return os.Setenv(binaryVariable, path)
}

// Binary returns the path of the planroom under test.
func Binary(t testing.TB) string {
	t.Helper()
	path := os.Getenv(binaryVariable)
	if path == "" {
		t.Fatal("call rig.Main from TestMain")
	}
	Must(t, readSources())
	return path
}

// readSources lists the module's folders. go test reuses a passing result until
// something that the test imported or opened changes, and it cannot see the build.
func readSources() error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	for {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		} else if root == filepath.Dir(root) {
			return err
		}
		root = filepath.Dir(root)
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != root && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		return nil
	})
}

// Need returns the path of the first of the programs that is installed. With
// none it skips the test, or fails it if PLANROOM_TEST_ALL is 1.
func Need(t testing.TB, programs ...string) string {
	t.Helper()
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	Lack(t, programs[0])
	return ""
}

// Lack ends a test for want of something, as [Need] does.
func Lack(t testing.TB, what string) {
	t.Helper()
	if os.Getenv(allVariable) == "1" {
		t.Fatalf("%s is not installed, and %s=1 allows no skipping", what, allVariable)
	}
	t.Skipf("skipped: %s is not installed", what)
}

// Eventually waits until done reports true. what completes "gave up waiting for".
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for !done() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(25 * time.Millisecond)
	}
}
