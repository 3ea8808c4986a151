"""Reads and writes STEP files with OpenCASCADE."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepGProp import BRepGProp
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCylinder
from OCP.GProp import GProp_GProps
from OCP.IFSelect import IFSelect_RetDone
from OCP.Interface import Interface_Static
from OCP.Message import Message
from OCP.Quantity import Quantity_ColorRGBA, Quantity_TOC_sRGB
from OCP.STEPCAFControl import STEPCAFControl_Reader
from OCP.STEPControl import STEPControl_AsIs, STEPControl_Writer
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDF import TDF_ChildIterator, TDF_Label
from OCP.TDocStd import TDocStd_Document
from OCP.TopAbs import TopAbs_FACE, TopAbs_SOLID
from OCP.TopExp import TopExp_Explorer
from OCP.XCAFDoc import XCAFDoc_ColorSurf, XCAFDoc_ColorTool, XCAFDoc_DocumentTool, XCAFDoc_ShapeTool


@dataclass
class Leaf:
    """One placed part, in millimetres."""

    part: str
    placement: Any
    colour: list[float] | None
    valid: bool
    solids: int
    faces: int
    volume: float
    centre: Any


def count(shape: Any, kind: Any) -> int:
    explorer, found = TopExp_Explorer(shape, kind), 0
    while explorer.More():
        found += 1
        explorer.Next()
    return found


def children(label: Any) -> Iterator[Any]:
    below = TDF_ChildIterator(label)
    while below.More():
        yield below.Value()
        below.Next()


def name(label: Any) -> str:
    attribute = TDataStd_Name()
    return str(attribute.Get().ToExtString()) if label.FindAttribute(TDataStd_Name.GetID_s(), attribute) else ""


def colour(label: Any) -> list[float] | None:
    rgba = Quantity_ColorRGBA()
    if not XCAFDoc_ColorTool.GetColor_s(label, XCAFDoc_ColorSurf, rgba):
        return None
    return [*rgba.GetRGB().Values(Quantity_TOC_sRGB), rgba.Alpha()]


def leaves(assembly: Any, path: str, above: Any) -> Iterator[tuple[str, Leaf]]:
    for component in filter(XCAFDoc_ShapeTool.IsComponent_s, children(assembly)):
        product = TDF_Label()
        XCAFDoc_ShapeTool.GetReferredShape_s(component, product)
        moved = XCAFDoc_ShapeTool.GetLocation_s(component).Transformation()
        placement = above @ np.array([*([moved.Value(r, c) for c in (1, 2, 3, 4)] for r in (1, 2, 3)), [0, 0, 0, 1]])
        if XCAFDoc_ShapeTool.IsAssembly_s(product):
            yield from leaves(product, f"{path}{name(component)}/", placement)
            continue
        shape, mass = XCAFDoc_ShapeTool.GetShape_s(product), GProp_GProps()
        BRepGProp.VolumeProperties_s(shape, mass, True)
        shown = next(filter(None, map(colour, [component, product, *children(product)])), None)
        valid, solids, faces = (
            BRepCheck_Analyzer(shape).IsValid(),
            count(shape, TopAbs_SOLID),
            count(shape, TopAbs_FACE),
        )
        centre = (placement @ [*mass.CentreOfMass().Coord(), 1])[:3]
        yield path + name(component), Leaf(name(product), placement, shown, valid, solids, faces, mass.Mass(), centre)


def read(file: Path) -> dict[str, Leaf]:
    """The file's placed parts, by their paths below its one top product."""
    document, reader = TDocStd_Document(TCollection_ExtendedString("XCAF")), STEPCAFControl_Reader()
    assert reader.ReadFile(str(file)) == IFSelect_RetDone
    assert reader.Transfer(document)
    shapes = children(XCAFDoc_DocumentTool.ShapesLabel_s(document.Main()))
    (top,) = filter(XCAFDoc_ShapeTool.IsFree_s, shapes)
    return dict(leaves(top, "", np.eye(4)))


def write_cylinder(file: Path, radius: float, height: float, unit: str, schema: str) -> None:
    """A true cylinder that stands on the origin. Its sizes are in millimetres, and the file is in `unit`."""
    Message.DefaultMessenger_s().ChangePrinters().Clear()
    writer = STEPControl_Writer()
    Interface_Static.SetCVal_s("write.step.schema", schema)
    Interface_Static.SetCVal_s("write.step.unit", unit)
    writer.Model(True)
    writer.Transfer(BRepPrimAPI_MakeCylinder(radius, height).Shape(), STEPControl_AsIs)
    assert writer.Write(str(file)) == IFSelect_RetDone
