package client

import (
	"context"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Facts returns the record of each revision and its verdict, oldest first.
func (s Session) Facts(ctx context.Context) ([]planmode.Fact, error) {
	facts, err := fetch[wire.PlanFacts](ctx, s.client, s.read("/transcript/plan", nil))
	return facts.Plans, err
}
