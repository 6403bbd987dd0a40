// Package example holds what a newcomer is offered: a plan whose second step
// strays, a revision that mends it, and the files of the scratch repository in
// which they run. Their commands need only sh, awk and coreutils.
package example

import (
	"embed"
	"io/fs"
	"strings"
)

const (
	// Title is the plan's heading.
	Title = "Report revenue by category"
	// Check is the check of the scratch repository. It passes after the step that strays, too.
	Check = "sh check.sh"
	// guard begins each block, and fails anywhere but in the scratch repository.
	guard = "\ntest -e .planroom-example\n"
)

var (
	//go:embed plan.md
	plan string
	//go:embed revision.md
	revision string
	//go:embed all:shop
	shop embed.FS
)

// Plan returns four steps that turn sample orders into revenue.csv.
func Plan() string { return plan }

// Revised returns the plan with a second step that keeps to its file, and a new third one.
func Revised() string {
	before, _, _ := strings.Cut(plan, "## Step 2:")
	_, after, _ := strings.Cut(plan, "## Step 3:")
	return before + revision + "\n## Step 4:" + strings.Replace(after, "## Step 4:", "## Step 5:", 1)
}

// Is reports whether a plan is meant for the scratch repository.
func Is(plan string) bool { return strings.Contains(plan, guard) }

// Files returns what the scratch repository begins with.
func Files() fs.FS {
	files, _ := fs.Sub(shop, "shop") // which fails only for an invalid name
	return files
}
