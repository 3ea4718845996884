package match

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// checkPredictor takes a name with a kind before it for that of the caller's own predictor.
func checkPredictor(name string) error {
	if kind, own, _ := strings.Cut(name, ":"); kind != "" && own != "" {
		return nil
	}
	_, err := rollback.NewPredictor(name)
	return err
}

// fallible is a predictor that can fail, as one in another process can.
type fallible interface{ Err() error }

// predictors makes a peer's predictors, and keeps watch on them.
type predictors struct {
	peer    int
	name    string
	given   func(peer, player, word int) rollback.Predictor
	missing error
	watched []fallible
}

func (p *predictors) make(player, word int) (predictor rollback.Predictor) {
	if p.given != nil {
		predictor = p.given(p.peer, player, word)
	}
	if f, ok := predictor.(fallible); ok {
		p.watched = append(p.watched, f)
	}
	if predictor == nil {
		var err error
		if predictor, err = rollback.NewPredictor(p.name); err != nil {
			p.missing = fmt.Errorf("%w, or give your own in the options", err)
		}
	}
	return predictor
}

func (p *predictors) err() (err error) {
	for _, predictor := range p.watched {
		err = cmp.Or(err, predictor.Err())
	}
	return err
}
