//go:build !agents

package browser

import (
	"testing"

	"planroom/internal/e2e/rig"
)

func runTests(m *testing.M) { rig.Main(m) }
