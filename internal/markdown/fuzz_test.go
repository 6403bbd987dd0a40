package markdown

import (
	"strings"
	"testing"
	"unicode/utf8"

	"planroom/planmode"
)

func seed(f *testing.F) {
	for _, l := range readLayouts(f) {
		f.Add(l.plan)
	}
	for _, source := range hidingPlaces {
		f.Add(source)
	}
	for _, plan := range rollbackPlans() {
		f.Add(fenced(plan))
	}
	f.Add(cursorPlan)
	f.Add("[](http://\xb8)")
	f.Add("# " + strings.Repeat("\xec", 300) + "\nB")
	f.Add(fenced("1. A\n\t- b\n\t\t'''sh\n\t\t\tc\n\t\t'''\n2. > '''bash\r\n   > d\n"))
}

func FuzzSteps(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, plan string) {
		if steps, err := Steps(plan); err == nil {
			checkSteps(t, plan, steps)
			checkReview(t, plan, steps)
			checkWarnings(t, plan, steps)
		}
		if title := Title(plan); strings.Contains(title, "\n") || utf8.RuneCountInString(title) > planmode.MaxTitle {
			t.Errorf("title %q", title)
		}
	})
}

func FuzzRender(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, source string) {
		for _, markup := range []string{Plan(source), Inline(source), Text(source)} {
			checkHTML(t, markup)
			checkNothingHidden(t, source, markup)
		}
	})
}
