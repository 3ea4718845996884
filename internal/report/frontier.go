package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
)

// smoothShare is how near to the best frame rate a setting must come to count.
// Without it the frontier would go to those that save CPU by standing still.
const smoothShare = 0.99

// tradeOffs is the plane of lag against cost on which every case's frontier is drawn.
type tradeOffs struct {
	cost figure.Figure
	x, y axis
}

func newTradeOffs(all grid, cost figure.Figure) tradeOffs {
	lag := figures("input_lag_ms")[0]
	return tradeOffs{
		cost: cost,
		x:    scaled(lag.Heading(), span{0, max(0, all.means(lag).high)}, 7, 1),
		y:    scaled(cost.Heading(), span{0, max(0, all.means(cost).high)}, 5, 0.001),
	}
}

func (t tradeOffs) of(c cell) (lag, cpu float64) {
	// Lag is a whole number of ticks, but for rounding.
	return math.Round(c.worse("input_lag_ms").Mean*10) / 10, c.worse(t.cost.Name).Mean
}

func (t tradeOffs) points(cells []cell) (points []point) {
	for _, c := range cells {
		lag, cpu := t.of(c)
		points = append(points, point{lag, cpu, strings.ReplaceAll(setting(c, delayAxis)+"/"+setting(c, limitAxis), "fixed", "-")})
	}
	return points
}

// splitBySmoothness leaves out the cells that have no means.
func splitBySmoothness(cells []cell) (smooth, rough []cell) {
	var bestFPS float64
	for _, c := range cells {
		bestFPS = max(bestFPS, c.worse("fps").Mean)
	}
	for _, c := range cells {
		switch fps := c.worse("fps"); {
		case fps.N == c.Runs && fps.Mean >= smoothShare*bestFPS:
			smooth = append(smooth, c)
		case fps.N > 0:
			rough = append(rough, c)
		}
	}
	return smooth, rough
}

// chart also says in words which smooth setting has the least lag, and at what frame rate,
// since the best of a bad case may be far from the game's.
func (t tradeOffs) chart(cells []cell) (c *chart, best string) {
	smooth, rough := splitBySmoothness(cells)
	frontier := figure.Frontier(smooth, t.of)
	if len(frontier) == 0 {
		return nil, "no setting completed all its runs at close to the best frame rate"
	}
	c = &chart{Title: "The frontier of lag against CPU", Note: "labels are delay/limit", Size: third(tuningHeight), x: t.x, y: t.y}
	edge := t.points(frontier)
	c.add(rings, grey, t.points(rough)...)
	c.add(dots, grey, t.points(smooth)...)
	c.add(curve, green, edge...)
	c.add(dots, green, edge...)
	c.add(tags, darkInk, edge...)
	first := frontier[0]
	return c, fmt.Sprintf("the least lag on the frontier: delay %s, limit %s, at %.1f fps", setting(first, delayAxis), setting(first, limitAxis), first.worse("fps").Mean)
}
