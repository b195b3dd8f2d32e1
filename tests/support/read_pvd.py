"""Prints, as JSON, what VTK reads from each file of a ParaView collection."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

from vtkmodules.vtkIOXML import vtkXMLPolyDataReader


def describe(file: Path, listed_time: float) -> dict[str, object]:
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(file))
    reader.Update()
    data = reader.GetOutput()
    arrays = [data.GetPointData().GetAbstractArray(index) for index in range(data.GetPointData().GetNumberOfArrays())]
    last = data.GetNumberOfPoints() - 1
    return {
        "listed_time": listed_time,
        "time": data.GetFieldData().GetArray("TimeValue").GetValue(0),
        "points": data.GetNumberOfPoints(),
        "vertices": data.GetNumberOfVerts(),
        "components": {array.GetName(): array.GetNumberOfComponents() for array in arrays},
        "last_values": {a.GetName(): a.GetValue(a.GetNumberOfValues() - 1) for a in arrays if last >= 0},
        "last_position": data.GetPoint(last) if last >= 0 else None,
        "last_velocity": data.GetPointData().GetVectors().GetTuple(last) if last >= 0 else None,
    }


def main(collection: Path) -> None:
    entries = ElementTree.parse(collection).iter("DataSet")
    print(json.dumps([describe(collection.parent / e.attrib["file"], float(e.attrib["timestep"])) for e in entries]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
