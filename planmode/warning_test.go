package planmode_test

import (
	"slices"
	"testing"

	"planroom/planmode"
)

func TestWarningsComeInTheOrderOfTheirWeight(t *testing.T) {
	want := []planmode.Warning{
		{Code: planmode.WarnLeftOut}, {Code: planmode.WarnRollback, Step: 1}, {Code: planmode.WarnSyntax, Step: 2}, {Code: planmode.WarnRollback},
	}
	backwards := func(string, []planmode.Step, bool) []planmode.Warning {
		return []planmode.Warning{want[3], want[2], want[1], want[0]}
	}
	if got := (planmode.State{}).Warnings(&planmode.Plan{}, "", nil, backwards); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
