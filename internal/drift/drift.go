package drift

import (
	"path"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/text/unicode/norm"

	"planroom/planmode"
)

// NamesFiles reports whether a plan names any file or folder.
func NamesFiles(plan string) bool {
	for m := range mentions(plan) {
		if m.clear {
			return true
		}
	}
	return false
}

// NewNamer returns a function that says where a plan names each changed file. A renamed file gets
// the weaker of what its two paths get. It remembers the last few plans, so that each step of a long
// one does not read it again, and is safe for concurrent use.
func NewNamer() planmode.Namer {
	const remembered = 16
	plans, _ := lru.New[string, *index](remembered) // fails only for a size below one
	return func(plan, step string, files []planmode.FileChange) []planmode.Naming {
		byPlan, known := plans.Get(plan)
		if !known {
			byPlan = indexIfNaming(plan)
			plans.Add(plan, byPlan)
		}
		return nameBy(byPlan, step, files)
	}
}

// indexIfNaming returns the index of a plan, or nil if the plan names no file.
func indexIfNaming(plan string) *index {
	if !NamesFiles(plan) {
		return nil
	}
	return newIndex(plan)
}

// nameBy says of each file whether the step's text names it, or only the rest of the plan, or
// neither. It returns nil if plan is.
func nameBy(plan *index, step string, files []planmode.FileChange) []planmode.Naming {
	if plan == nil {
		return nil
	}
	// A lookup writes to the index only to count its work on globs. So a shallow copy of the plan's
	// index gives this call a count of its own, and leaves the remembered one safe to share.
	byStep, byPlan := newIndex(step), *plan
	naming := func(name string, namesake bool) planmode.Naming {
		switch name = plainPath(name); {
		case byStep.names(name, namesake):
			return planmode.NamedByStep
		case byPlan.names(name, namesake):
			return planmode.NamedByPlan
		}
		return planmode.NotNamed
	}
	namings := make([]planmode.Naming, len(files))
	for i, f := range files {
		namings[i] = naming(f.Path, f.Namesake)
		if f.OldPath == "" || namings[i] == planmode.NotNamed {
			continue
		}
		// Namesake is about the new base name, and so about the old one only if that is the same.
		if old := naming(f.OldPath, f.Namesake && path.Base(f.OldPath) == path.Base(f.Path)); old != planmode.NamedByStep {
			namings[i] = old
		}
	}
	return namings
}

// plainPath spells a changed file's path as a plan would: unquoted, and with its accents composed.
func plainPath(name string) string { return norm.NFC.String(planmode.RawPath(name)) }
