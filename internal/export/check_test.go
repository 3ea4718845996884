package export

import (
	"os"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/dataset"
)

func TestADatasetsTableIsHeldAgainstItsRuns(t *testing.T) {
	set := fixtures.Must(store.Find(t.Context(), []string{"testdata/first-rules.tar.zst"}))
	defer set.Close()
	err := set.EachDataset(func(d *dataset.Dataset, alone *store.Set) error {
		path := d.Path(summaryFile)
		table := string(fixtures.Must(os.ReadFile(path)))
		rows := strings.SplitAfter(table, "\n")
		changes := []string{table + rows[1], strings.Replace(table, rows[2], "", 1)}
		cells := strings.Split(rows[1], ",")
		for i, cell := range cells {
			cells[i] = "7" + cell
			changes = append(changes, strings.Replace(table, rows[1], strings.Join(cells, ","), 1))
			cells[i] = cell
		}
		for i, changed := range changes {
			if err := os.WriteFile(path, []byte(changed), 0o666); err != nil {
				return err
			}
			if err := CheckTable(t.Context(), d, alone); !store.IsChanged(err) {
				t.Errorf("change %d: %v", i, err)
			}
		}
		if err := os.WriteFile(path, []byte(table), 0o666); err != nil {
			return err
		}
		return CheckTable(t.Context(), d, alone)
	})
	if err != nil {
		t.Error(err)
	}
}
