package docs

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store/linklog"
)

func TestTheLinksPageListsEveryField(t *testing.T) {
	page, fields := string(fixtures.Must(os.ReadFile("reference/link-log.md"))), written{}
	fields.addStruct("own", reflect.TypeFor[linklog.Header]())
	delete(fields, "from1") // the profile's
	fields.addStruct("own", reflect.TypeFor[linklog.Record]())
	fields.addStruct("own", reflect.TypeFor[linklog.Summary]())
	for _, heading := range []string{"own", "from1", "clients"} {
		for name := range fields[heading] {
			if !strings.Contains(page, "`"+name+"`") {
				t.Errorf("link-log.md lacks %s", name)
			}
		}
	}
}
