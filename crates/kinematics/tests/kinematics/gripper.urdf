<?xml version="1.0"?>
<robot name="gripper &amp; cart">
  <link name="finger">
    <visual name="pad">
      <origin xyz="0 0.01 0" rpy="0.1 -0.2 0.3"/>
      <geometry><mesh filename="package://cart/meshes/pad.stl" scale="0.001 -0.001 0.001"/></geometry>
      <material name="rubber"/>
    </visual>
    <collision><geometry><box size="0.01 0.02 0.03"/></geometry></collision>
    <inertial>
      <origin xyz="0 0 0.015"/>
      <mass value="0.012"/>
      <inertia ixx="1.1e-13" ixy="-2e-20" ixz="0" iyy="3.0000000000000004e-7" iyz="0" izz="4e-7"/>
    </inertial>
  </link>
  <link name="other finger"/>
  <link name="floor"/>
  <link name="cart">
    <visual>
      <geometry><cylinder radius="0.2" length="0.1"/></geometry>
      <material name="paint"><color rgba="0.1 0.4 0.8 0.5"/><texture filename="paint.png"/></material>
    </visual>
  </link>
  <link name="mast"/>
  <link name="wrist"><collision><geometry><sphere radius="0.03"/></geometry></collision></link>
  <link name="camera"/>
  <link name="load"/>
  <material name="rubber"><color rgba="0.1 0.1 0.1 1"/></material>
  <joint name="drive" type="planar"><parent link="floor"/><child link="cart"/><axis xyz="0 0 1"/></joint>
  <joint name="pan" type="continuous">
    <parent link="cart"/><child link="mast"/><origin xyz="0 0 0.1"/><axis xyz="0 0 -1"/>
  </joint>
  <joint name="tilt" type="revolute">
    <parent link="mast"/><child link="wrist"/><origin xyz="0 0 0.5" rpy="0 1.5707963267948966 0.4"/>
    <limit lower="0.25" upper="1.5" effort="30" velocity="2"/><dynamics damping="0.7" friction="0.1"/>
  </joint>
  <joint name="close" type="prismatic">
    <parent link="wrist"/><child link="finger"/><axis xyz="0 3 4"/>
    <limit lower="0" upper="0.04" effort="20" velocity="0.2"/>
  </joint>
  <joint name="close other" type="prismatic">
    <parent link="wrist"/><child link="other finger"/><axis xyz="0 1 0"/>
    <limit lower="-0.05" upper="0.01" effort="20" velocity="0.2"/><mimic joint="close" multiplier="-1" offset="0.01"/>
  </joint>
  <joint name="bracket" type="fixed">
    <parent link="mast"/><child link="camera"/><origin xyz="0.1 0 0.6"/><axis xyz="0 0 0"/><mimic joint="pan"/>
  </joint>
  <joint name="loose" type="floating"><parent link="floor"/><child link="load"/></joint>
  <transmission name="belt"><joint name="tilt"/></transmission>
</robot>
