"""Takes a request as JSON in its argument, and prints the reply, or {"error": ...}, as one line."""

import json
import sys

from .extract import extract
from .module import SourceError
from .starter import write_model_new

if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    request = json.loads(sys.argv[1])
    try:
        print(json.dumps({"extract": extract, "starter": write_model_new}[request["job"]](request)))
    except SourceError as error:
        print(json.dumps({"error": str(error)}))
