name: Tris
uuid: f645aa11-fa53-4864-ae18-2d8c4cff7fd5
source: ONI 2017
validation: custom
