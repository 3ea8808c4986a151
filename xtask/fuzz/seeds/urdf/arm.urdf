<?xml version="1.0"?>
<robot name="arm"><material name="m"><color rgba="1 0 0 1"/></material>
<link name="a"><visual><origin xyz="0 0 1" rpy="0 1 0"/><geometry><box size="1 2 3"/></geometry><material name="m"/></visual>
<inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial></link>
<link name="b"><collision><geometry><cylinder radius="1" length="2"/></geometry></collision></link><link name="c"/><link name="d"/>
<joint name="j" type="revolute"><parent link="a"/><child link="b"/><axis xyz="0 1 0"/><limit lower="-1" upper="2" effort="1" velocity="1"/></joint>
<joint name="k" type="prismatic"><parent link="b"/><child link="c"/><limit lower="0" upper="1"/><mimic joint="j" multiplier="2" offset="0.1"/></joint>
<joint name="l" type="floating"><parent link="c"/><child link="d"/><origin xyz="1 0 0"/></joint></robot>
